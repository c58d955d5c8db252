// Pictures for the eye: opaque colours from 0 to 1, in which NaN and infinity stand out.
#pragma once

#include "server/run/slopes.h"

namespace slanglens::server {

Picture shownPicture(const Picture& picture);
/// The picture, the derivative, the differences and the verdicts.
std::vector<Picture> shownSlopes(const Picture& picture, const SlopeImages& slopes);
/// They have one size.
Picture sideBySide(const std::vector<Picture>& pictures);

void reportNotFinite(const Picture& picture, SourceRange range, Diagnostics& diagnostics);

}  // namespace slanglens::server
