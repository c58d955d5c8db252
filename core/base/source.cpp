#include "base/source.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace slanglens {
namespace {

/// Texts are compared in blocks, which the C library does many bytes at a time.
constexpr size_t blockSize = 256;

size_t sharedStart(std::string_view left, std::string_view right) {
    const size_t most = std::min(left.size(), right.size());
    size_t count = 0;
    while (count + blockSize <= most && left.substr(count, blockSize) == right.substr(count, blockSize))
        count += blockSize;
    while (count < most && left[count] == right[count]) ++count;
    return count;
}

size_t sharedEnd(std::string_view left, std::string_view right) {
    const size_t size = left.size();
    for (const size_t step : {blockSize, size_t{1}}) {
        while (left.size() >= step && right.ends_with(left.substr(left.size() - step))) {
            left.remove_suffix(step);
            right.remove_suffix(step);
        }
    }
    return size - left.size();
}

/// Adds the starts of the lines whose line endings finish among bytes `begin` to `end`.
void findLines(const std::string& text, size_t begin, size_t end, std::vector<uint32_t>& starts) {
    for (size_t at = begin; at < end; ++at) {
        at += std::strcspn(&text[at], "\r\n");
        if (at < end && (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n')))
            starts.push_back(static_cast<uint32_t>(at + 1));
    }
}

}  // namespace

SourceFile::SourceFile(std::string path, std::string text, SegmentId bytes)
    : path_(std::move(path)), text_(std::move(text)), bytes_(bytes) {}

const std::vector<uint32_t>& SourceFile::lineStarts() const {
    if (!lineStarts_.empty()) return lineStarts_;
    lineStarts_.push_back(0);
    findLines(text_, 0, text_.size(), lineStarts_);
    return lineStarts_;
}

void SourceFile::replace(uint32_t begin, uint32_t end, std::string_view inserted) {
    text_.replace(begin, end - begin, inserted);
    moveLines(begin, end, begin + static_cast<uint32_t>(inserted.size()));
}

void SourceFile::moveLines(uint32_t begin, uint32_t oldEnd, uint32_t newEnd) {
    if (lineStarts_.empty()) return;
    // Whether a CR just before the edit ends a line depends on what follows it.
    const uint32_t from = std::max(begin, 1U) - 1;
    std::vector<uint32_t> added;
    findLines(text_, from, newEnd, added);
    const auto first = std::ranges::upper_bound(lineStarts_, from);
    const auto last = std::ranges::upper_bound(lineStarts_, oldEnd);
    for (uint32_t& start : std::ranges::subrange(last, lineStarts_.end())) start += newEnd - oldEnd;
    lineStarts_.insert(lineStarts_.erase(first, last), added.begin(), added.end());
}

uint32_t SourceFile::lineStart(uint32_t line) const {
    return line < lineCount() ? lineStarts()[line] : static_cast<uint32_t>(text_.size());
}

std::string_view SourceFile::lineText(uint32_t line) const {
    const std::string_view whole = std::string_view(text_).substr(0, lineStart(line + 1)).substr(lineStart(line));
    return whole.substr(0, whole.find_last_not_of("\r\n") + 1);
}

LineColumn SourceFile::lineColumn(uint32_t offset) const {
    const std::vector<uint32_t>& starts = lineStarts();
    offset = std::min(offset, static_cast<uint32_t>(text_.size()));
    const auto line =
        static_cast<uint32_t>(std::upper_bound(starts.begin(), starts.end(), offset) - starts.begin() - 1);
    return {line, offset - starts[line]};
}

SourceManager::SourceManager() : segments_(1) {
    files_.push_back(std::make_unique<SourceFile>("", "", SegmentId::None));
}

SourceManager SourceManager::forSharing(size_t segmentCount) {
    SourceManager manager;
    manager.isForSharing_ = true;
    manager.segments_.reserve(segmentCount + 1);
    manager.share(manager);
    return manager;
}

FileId SourceManager::addFile(std::string path, std::string text) {
    const auto id = static_cast<FileId>(files_.size());
    const SegmentId bytes = addSegment();
    own(bytes).bytesOf = id;
    files_.push_back(std::make_unique<SourceFile>(std::move(path), std::move(text), bytes));
    return id;
}

FileEdit SourceManager::setText(FileId id, std::string text) {
    SourceFile& source = file(id);
    const size_t begin = sharedStart(source.text_, text);
    const size_t kept = sharedEnd(std::string_view(source.text_).substr(begin), std::string_view(text).substr(begin));
    const auto oldEnd = static_cast<uint32_t>(source.text_.size() - kept);
    const auto newEnd = static_cast<uint32_t>(text.size() - kept);
    FileEdit edit{id, std::exchange(source.text_, std::move(text)), static_cast<uint32_t>(begin), oldEnd, newEnd};
    source.moveLines(edit.begin, oldEnd, newEnd);
    return edit;
}

SegmentId SourceManager::addSegment() {
    if (freeSegments_.empty()) {
        if (isForSharing_ && segments_.size() == segments_.capacity())
            throw std::length_error("too many shared segments");
        segments_.emplace_back();
        return static_cast<SegmentId>((segments_.size() - 1) | (isForSharing_ ? sharedBit : 0));
    }
    const SegmentId id = freeSegments_.back();
    freeSegments_.pop_back();
    return id;
}

void SourceManager::setPositions(SegmentId segment, std::vector<FileRange> tokens) {
    const std::vector<FileRange>& kept = own(segment).tokens = std::move(tokens);
    own(segment).view = {kept.data(), sizeof(FileRange), kept.size()};
}

void SourceManager::shiftPositions(SegmentId segment, const FileEdit& edit) {
    for (FileRange& token : own(segment).tokens) edit.shift(token);
}

void SourceManager::removeSegment(SegmentId segment) {
    own(segment) = {};
    freeSegments_.push_back(segment);
}

SourceRange SourceManager::bytes(FileRange range) const { return {file(range.file).bytes_, range.begin, range.end}; }

FileRange SourceManager::Positions::operator[](size_t index) const {
    return *reinterpret_cast<const FileRange*>(reinterpret_cast<const char*>(first) +
                                               stride * std::min(index, count - 1));
}

FileRange SourceManager::resolve(SourceRange range) const {
    const auto id = static_cast<uint32_t>(range.segment);
    const Segment& segment = (id & sharedBit) != 0 ? shared_[id & ~sharedBit] : segments_[id];
    if (segment.bytesOf != FileId::None) return {segment.bytesOf, range.first, range.last};
    if (segment.view.count == 0) return {};
    FileRange result = segment.view[range.first];
    const FileRange last = segment.view[range.last];
    // Macros and includes can put the two ends out of order or in different files.
    if (last.file == result.file) result.end = std::max(result.end, last.end);
    return result;
}

std::string_view SourceManager::text(SourceRange range) const {
    const FileRange where = resolve(range);
    const std::string_view whole = file(where.file).text();
    return whole.substr(std::min<size_t>(where.begin, whole.size()), where.end - where.begin);
}

}  // namespace slanglens
