// Fixes that change the settings, and no shader.
#pragma once

#include "server/features/document.h"

namespace slanglens::server {

struct SettingFix {
    std::string title;
    /// Of a list, and the item to add.
    std::string key;
    std::string value;
    Diagnostic diagnostic;
};

/// For the diagnostics on the lines of the range.
std::vector<SettingFix> settingFixes(const Document& document, FileRange range);

}  // namespace slanglens::server
