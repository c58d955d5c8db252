// Values as their bytes in natural layout, for `sizeof`, `bit_cast` and interface values in buffers.
#pragma once

#include "lower/emitter.h"

namespace slanglens::lower {

struct NaturalLayout {
    int64_t size = 0;
    int64_t alignment = 1;
};

bool isPlainData(const ir::Type* type);
/// Each scalar is aligned to its size, and nothing more. Fails for what is not plain data.
NaturalLayout naturalLayout(Context& context, const ir::Type* type, int64_t boolSize = 4);
int64_t naturalOffset(Context& context, const ir::Type* type, size_t part);

/// Its bytes as `uint` values, padded with zeros.
Values toWords(Emitter& out, ir::Inst* value);
/// Words that are missing count as zero.
ir::Inst* fromWords(Emitter& out, const ir::Type* type, const Values& words);
ir::Inst* reinterpret(Emitter& out, ir::Inst* value, const ir::Type* type);

}  // namespace slanglens::lower
