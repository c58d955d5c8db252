// A rough count of what code costs to run, in additions of floats. It serves only to compare two ways to one result.
#pragma once

#include "base/hash.h"
#include "ir/module.h"

namespace slanglens::autodiff {

/// How often the loop is taken to run.
double likelyTrips(const ir::Inst* loop);

class Work {
public:
    double of(const ir::Function* function);

private:
    double of(const ir::Region* region);
    double of(const ir::Inst* inst);

    HashMap<const ir::Function*, double> known_;
};

}  // namespace slanglens::autodiff
