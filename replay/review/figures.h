#pragma once

#include <cmath>

namespace unoref {

// As a review's JSON has its figures. Adding zero turns -0 into 0.
inline double ToFourPlaces(double value) {
  return std::round(value * 1e4) / 1e4 + 0.0;
}

}  // namespace unoref
