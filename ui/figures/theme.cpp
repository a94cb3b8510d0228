#include "ui/figures/theme.h"

#include "ui/figures/style.h"

#include <array>

namespace attnlab {
namespace {

struct ThemeColours {
    QRgb ink, muted, ghost, rule, panel, paper, warning, highlighter;
    QRgb query, key, value, weight, context, parameter;
};

// Ink, muted, warning and the roles have a contrast of at least 4.5 to 1 on paper.
// clang-format off
constexpr std::array<ThemeColours, 4> themeColours{{
    {0x1b2130, 0x5d6678, 0xa4abb9, 0xd5d9e2, 0xf2f3f7, 0xffffff, 0xb42318, 0xffc933,
     0x1669c1, 0xc24e14, 0x5b7d0e, 0x6b45b8, 0x0e8064, 0x4c566a},
    {0xeef1f7, 0xaab3c5, 0x6b7488, 0x3a4254, 0x232938, 0x141822, 0xff8f85, 0xc79200,
     0x6db3ff, 0xff9c66, 0xa9cf55, 0xb99cff, 0x4fd1ae, 0xaab3c5},
    {0x000000, 0x1c1c1c, 0x595959, 0x6e6e6e, 0xebebeb, 0xffffff, 0x990000, 0xf0a000,
     0x003f94, 0x8f2b00, 0x2f4d00, 0x461a99, 0x00503d, 0x1c1c1c},
    {0x000000, 0x555555, 0x9e9e9e, 0xc8c8c8, 0xf2f2f2, 0xffffff, 0x000000, 0x8a8a8a,
     0x222222, 0x444444, 0x5c5c5c, 0x333333, 0x111111, 0x555555}}};
// clang-format on

Theme activeTheme = Theme::Light;

} // namespace

namespace colour {
QColor ink, muted, ghost, rule, panel, paper, warning, highlighter, none;
} // namespace colour

namespace {
const ThemeScope firstTheme(Theme::Light);
} // namespace

const std::vector<std::string>& themeNames()
{
    static const std::vector<std::string> names{"light", "dark", "high-contrast", "greyscale"};
    return names;
}

Theme currentTheme()
{
    return activeTheme;
}

void useTheme(Theme theme)
{
    activeTheme = theme;
    const ThemeColours& colours = themeColours.at(static_cast<std::size_t>(theme));
    colour::ink = colours.ink;
    colour::muted = colours.muted;
    colour::ghost = colours.ghost;
    colour::rule = colours.rule;
    colour::panel = colours.panel;
    colour::none = colour::paper = colours.paper;
    colour::none.setAlpha(0);
    colour::warning = colours.warning;
    colour::highlighter = colours.highlighter;
}

QColor colourOf(Role role)
{
    const ThemeColours& colours = themeColours.at(static_cast<std::size_t>(activeTheme));
    switch (role) {
    case Role::Query:
        return colours.query;
    case Role::Key:
        return colours.key;
    case Role::Value:
        return colours.value;
    case Role::Weight:
        return colours.weight;
    case Role::Context:
        return colours.context;
    case Role::Parameter:
        return colours.parameter;
    case Role::Plain:
    case Role::Score:
        break;
    }
    return colour::ink;
}

} // namespace attnlab
