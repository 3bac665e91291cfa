// Share numbered tasks among threads. No task's result depends on which thread runs it.
#pragma once
#include <atomic>
#include <future>
#include <vector>

#include "vectors.h"

namespace fused {

// Fading gradients turn subnormal, which costs some x86 processors a hundred cycles an operation.
struct FlushSubnormals {
#ifdef __SSE2__
  const unsigned before = _mm_getcsr();
  FlushSubnormals() { _mm_setcsr(before | 0x8040); }
  ~FlushSubnormals() { _mm_setcsr(before); }
#endif
};

template <class Task>
void parallel(long threads, long tasks, Task task) {
  std::atomic<long> next{0};
  const auto work = [&] {
    [[maybe_unused]] FlushSubnormals flush;
    for (long index; (index = next++) < tasks;) task(index);
  };
  std::vector<std::future<void>> others;
  for (long i = 1; i < std::min(threads, tasks); ++i) others.push_back(std::async(std::launch::async, work));
  work();
  for (auto& other : others) other.get();
}

inline long blocks(long count, long size) { return (count + size - 1) / size; }

// Calls task(first, count) over [0, total) in blocks of `size`.
template <class Task>
void parallel_blocks(long threads, long total, long size, Task task) {
  parallel(threads, blocks(total, size), [&](long block) { task(block * size, std::min(size, total - block * size)); });
}

}  // namespace fused
