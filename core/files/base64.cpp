#include "core/files/base64.h"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>

namespace attnlab {

namespace iterators = boost::archive::iterators;

std::string toBase64(std::string_view bytes)
{
    using Encoder = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
    std::string text(Encoder(bytes.data()), Encoder(bytes.data() + bytes.size()));
    return text.append((4 - text.size() % 4) % 4, '=');
}

std::optional<std::string> fromBase64(std::string_view text)
{
    using Decoder = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
    if (text.size() % 4 != 0)
        return std::nullopt;
    try {
        std::string bytes(Decoder(text.data()), Decoder(text.data() + text.size()));
        bytes.resize(bytes.size() - (text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0));
        return bytes;
    } catch (const iterators::dataflow_exception&) {
        return std::nullopt;
    }
}

} // namespace attnlab
