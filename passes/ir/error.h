#pragma once

#include <stdexcept>

namespace warplint::ir {

/// An error that prevents the requested work. Its message names the cause and is shown to the user
/// verbatim.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace warplint::ir
