#pragma once

namespace slanglens::server {

const char* version();

}  // namespace slanglens::server
