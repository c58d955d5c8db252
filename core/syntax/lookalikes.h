// Characters that come with code pasted from a web page or a document, and look like a space, a quote or a minus.
// Any other character beyond ASCII counts as a letter.
#pragma once

#include <string_view>

namespace slanglens::syntax {

struct Lookalike {
    /// In UTF-8.
    std::string_view bytes;
    std::string_view description;
};

inline constexpr Lookalike lookalikes[] = {
    {"\xC2\xA0", "a no-break space (U+00A0)"},
    {"\xE2\x80\x82", "an en space (U+2002)"},
    {"\xE2\x80\x83", "an em space (U+2003)"},
    {"\xE2\x80\x89", "a thin space (U+2009)"},
    {"\xE2\x80\x8B", "a zero-width space (U+200B)"},
    {"\xE2\x80\x93", "an en dash (U+2013)"},
    {"\xE2\x80\x94", "an em dash (U+2014)"},
    {"\xE2\x80\x98", "a curly quote (U+2018)"},
    {"\xE2\x80\x99", "a curly quote (U+2019)"},
    {"\xE2\x80\x9C", "a curly quote (U+201C)"},
    {"\xE2\x80\x9D", "a curly quote (U+201D)"},
    {"\xE2\x80\xAF", "a narrow no-break space (U+202F)"},
    {"\xE2\x88\x92", "a typographic minus sign (U+2212)"},
    {"\xE3\x80\x80", "an ideographic space (U+3000)"},
    {"\xEF\xBB\xBF", "a byte order mark after the start of the file (U+FEFF)"},
    {"\xEF\xBC\x88", "a full-width parenthesis (U+FF08)"},
    {"\xEF\xBC\x89", "a full-width parenthesis (U+FF09)"},
    {"\xEF\xBC\x8C", "a full-width comma (U+FF0C)"},
    {"\xEF\xBC\x9B", "a full-width semicolon (U+FF1B)"},
};

/// The one that the text starts with, or null.
inline const Lookalike* findLookalike(std::string_view text) {
    for (const Lookalike& lookalike : lookalikes) {
        if (text.starts_with(lookalike.bytes)) return &lookalike;
    }
    return nullptr;
}

}  // namespace slanglens::syntax
