#pragma once

#include <tuple>
#include <vector>

namespace bench {

/// One array for each of `Components`.
template <class... Components>
class Columns {
 public:
  template <class T>
  std::vector<T>& Of() {
    return std::get<std::vector<T>>(columns_);
  }

  template <class T>
  void Push(const T& component) {
    Of<T>().push_back(component);
  }

  void Clear() { (Of<Components>().clear(), ...); }
  void ShrinkToFit() { (Of<Components>().shrink_to_fit(), ...); }

 private:
  std::tuple<std::vector<Components>...> columns_;
};

}  // namespace bench
