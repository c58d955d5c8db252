#include "server/system/version.h"

namespace slanglens::server {

const char* version() { return SLANGLENS_VERSION; }

}  // namespace slanglens::server
