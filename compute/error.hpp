#pragma once

#include "compute/notice.hpp"

#include <stdexcept>

namespace voxray {

/// A failure that is fit to show to the user. `what` lacks the remedy, so whatever passes one on takes its `notice`.
class Error : public std::runtime_error {
public:
    explicit Error(Notice notice) : std::runtime_error(notice.worded()), notice_(std::move(notice)) {}
    Error(std::string cause, Remedy remedy, std::string alternative = {})
        : Error(Notice(std::move(cause), remedy, std::move(alternative))) {}

    const Notice& notice() const { return notice_; }

private:
    Notice notice_;
};

} // namespace voxray
