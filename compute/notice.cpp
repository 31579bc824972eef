#include "compute/notice.hpp"

namespace voxray {

Notice::Notice(std::string what, Remedy kind, std::string other)
    : text(std::move(what)), remedy(kind), alternative(std::move(other)) {}

Notice::Notice(const char* what) : text(what) {}

Notice Notice::about(const std::string& subject) const {
    return {subject + ": " + text, remedy, alternative};
}

std::string Notice::worded(const std::string& wordsOfRemedy) const {
    const std::string ways =
        wordsOfRemedy + (wordsOfRemedy.empty() || alternative.empty() ? "" : ", or ") + alternative;
    return ways.empty() ? text : text + "; " + ways;
}

} // namespace voxray
