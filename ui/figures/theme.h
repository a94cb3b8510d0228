#pragma once

#include <string>
#include <vector>

namespace attnlab {

enum class Theme { Light, Dark, HighContrast, Grey };
/// In the order of Theme.
const std::vector<std::string>& themeNames();

Theme currentTheme();
/// Sets the colours of style.h.
void useTheme(Theme theme);

/// Another theme for as long as this lives, such as for a file.
class ThemeScope {
public:
    explicit ThemeScope(Theme theme) : m_outer(currentTheme()) { useTheme(theme); }
    ~ThemeScope() { useTheme(m_outer); }
    ThemeScope(const ThemeScope&) = delete;
    ThemeScope& operator=(const ThemeScope&) = delete;

private:
    Theme m_outer;
};

} // namespace attnlab
