#include "referee/play/tournament/matching.h"

#include <deque>
#include <numeric>
#include <utility>

namespace unoref {
namespace {

// The paths from one unmatched vertex whose edges are in turn out of the
// matching and in it. An outer vertex ends one of even length.
class AlternatingTree {
 public:
  AlternatingTree(int root, std::vector<int>& mates)
      : size_(static_cast<int>(mates.size())),
        mates_(mates),
        parents_(size_, kUnmatched),
        bases_(size_),
        outer_(size_) {
    std::iota(bases_.begin(), bases_.end(), 0);
    AddOuter(root);
  }

  // Matches the root, if a path reaches another unmatched vertex.
  void Augment(absl::FunctionRef<bool(int, int)> joined) {
    for (; !queue_.empty(); queue_.pop_front()) {
      const int from = queue_.front();
      for (int step = 2; step < 2 * size_; ++step) {
        const int to = from + (step % 2 == 0 ? step / 2 : -step / 2);
        if (to < 0 || to >= size_ || bases_[from] == bases_[to] ||
            mates_[from] == to || !joined(from, to)) {
          continue;
        }
        if (outer_[to]) {
          ShrinkBlossom(from, to);
        } else if (parents_[to] == kUnmatched) {
          parents_[to] = from;
          if (mates_[to] == kUnmatched) return FlipPath(to);
          AddOuter(mates_[to]);
        }
      }
    }
  }

 private:
  void AddOuter(int vertex) {
    if (!outer_[vertex]) queue_.push_back(vertex);
    outer_[vertex] = true;
  }

  void FlipPath(int end) {
    while (end != kUnmatched) {
      mates_[end] = parents_[end];
      end = std::exchange(mates_[parents_[end]], end);
    }
  }

  // Where the paths to two outer vertices part.
  int CommonBase(int a, int b) const {
    std::vector<bool> above_a(size_);
    for (a = bases_[a];; a = bases_[parents_[mates_[a]]]) {
      above_a[a] = true;
      if (mates_[a] == kUnmatched) break;
    }
    for (b = bases_[b]; !above_a[b];) b = bases_[parents_[mates_[b]]];
    return b;
  }

  // An edge between outer vertices closes an odd cycle. A path can go round
  // that either way, so all of it is outer, and counts as one vertex.
  void ShrinkBlossom(int a, int b) {
    const int base = CommonBase(a, b);
    std::vector<bool> inside(size_);
    for (auto [vertex, across] : {std::pair(a, b), std::pair(b, a)}) {
      for (; bases_[vertex] != base; vertex = parents_[across]) {
        parents_[vertex] = std::exchange(across, mates_[vertex]);
        inside[bases_[vertex]] = true;
        inside[bases_[across]] = true;
      }
    }
    for (int vertex = 0; vertex < size_; ++vertex) {
      if (!inside[bases_[vertex]]) continue;
      bases_[vertex] = base;
      AddOuter(vertex);
    }
  }

  const int size_;
  std::vector<int>& mates_;
  std::vector<int> parents_;
  std::vector<int> bases_;  // Of the blossom that each vertex is in.
  std::vector<bool> outer_;
  std::deque<int> queue_;
};

}  // namespace

void MaximiseMatching(absl::FunctionRef<bool(int, int)> joined,
                      std::vector<int>& mates) {
  for (int root = 0; root < std::ssize(mates); ++root) {
    if (mates[root] == kUnmatched) AlternatingTree(root, mates).Augment(joined);
  }
}

}  // namespace unoref
