#include "app/terminal.h"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>

// The manifest makes UTF-8 the code page of the arguments, the environment and every narrow call.

namespace attnlab {

void prepareTerminal()
{
    // The console outlives the program, so it gets its own code pages back.
    static const UINT input = GetConsoleCP();
    static const UINT output = GetConsoleOutputCP();
    SetConsoleCP(CP_UTF8);
    SetConsoleOutputCP(CP_UTF8);
    // A character must reach the console whole, and not converted by the runtime's own locale.
    for (FILE* stream : {stdout, stderr})
        if (_isatty(_fileno(stream)) != 0) {
            _setmode(_fileno(stream), _O_BINARY);
            std::setvbuf(stream, nullptr, _IOFBF, 1U << 16U);
        }
    std::atexit([] {
        std::fflush(nullptr);
        SetConsoleCP(input);
        SetConsoleOutputCP(output);
    });
}

void reportFailure(const std::string& message)
{
    if (GetFileType(GetStdHandle(STD_ERROR_HANDLE)) == FILE_TYPE_UNKNOWN)
        MessageBoxA(nullptr, message.c_str(), "Attention Lab", MB_ICONERROR);
    else
        std::cerr << "attnlab: " << message;
}

/// FreeType measures and draws text as it does on the other systems, so a figure is laid out the same.
void prepareForWindow()
{
    _putenv("QT_QPA_PLATFORM=windows:fontengine=freetype");
}

/// The offscreen platform would find none of the system's fonts, which other scripts need.
void prepareForDrawing()
{
    prepareForWindow();
}

} // namespace attnlab
