// What the points together have shown of a function's buffers.
#pragma once

#include <memory>

#include "gradcheck/compare.h"
#include "gradcheck/point_check.h"

namespace slanglens::gradcheck {

class BufferNotes {
public:
    BufferNotes(const Inputs& inputs, bool isWrittenRule);

    /// As `PointSetting::expected`.
    std::map<std::string, std::string> expected;

    void add(const Point& point, const PointResult& result);
    /// Earlier points at which a buffer got no gradient that is now known to get one. Each is given once.
    std::vector<Point> takeSuspects();
    /// A pairing whose gradients were the same few elements off at every point.
    const Pairing* shifted() const;
    /// One whose gradients were at varying distances from their inputs, in a buffer of the same kind that no comment
    /// names.
    const Pairing* scattered() const;
    /// Adds the assumptions and the doubts.
    void describe(Comparison& comparison) const;

private:
    std::string origin(const std::string& values, const std::string& holder) const;
    /// One that nothing uses, and whose name says that it is for the gradients of this one; or empty.
    std::string idleHolderFor(const std::string& source) const;

    const Inputs& inputs_;
    bool isWrittenRule_;
    std::map<std::pair<std::string, std::string>, Pairing> pairings_;
    /// Each with the points at which it got none. A point holds every buffer, so they share it.
    std::map<std::string, std::vector<std::shared_ptr<const Point>>> ungraded_;
    /// Outputs whose adjoints the rule does not read.
    std::set<std::string> unweighted_;
    std::set<std::string> written_;
    std::set<std::string> used_;
    std::set<std::string> assumptions_;
};

}  // namespace slanglens::gradcheck
