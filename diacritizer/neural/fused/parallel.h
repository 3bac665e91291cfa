// Share numbered tasks among threads. No task's result depends on which thread runs it.
#pragma once
#include <atomic>
#include <future>
#include <thread>
#include <vector>
#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#endif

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

// Runs some work on a new thread, and waits for it when it goes out of scope.
class Helper {
  std::future<void> result;
  std::thread thread;

 public:
  template <class Work>
  explicit Helper(Work work) {
    std::promise<void> placed;
    std::packaged_task<void()> task([work, ready = placed.get_future()] { ready.wait(), work(); });
    result = task.get_future();
    thread = std::thread(std::move(task));
#ifdef __linux__
    // Some kernels leave a new thread on its parent's core for milliseconds, which is as long as most tasks take.
    cpu_set_t cores;
    if (const int own = sched_getcpu(); own >= 0 && sched_getaffinity(0, sizeof cores, &cores) == 0) {
      CPU_CLR(own, &cores);
      if (CPU_COUNT(&cores)) pthread_setaffinity_np(thread.native_handle(), sizeof cores, &cores);
    }
#endif
    placed.set_value();
  }
  Helper(Helper&&) = default;
  ~Helper() {
    if (thread.joinable()) thread.join();
  }
  // Throws whatever the work threw.
  void wait() { result.get(); }
};

template <class Task>
void parallel(long threads, long tasks, Task task) {
  std::atomic<long> next{0};
  const auto work = [&] {
    [[maybe_unused]] FlushSubnormals flush;
    for (long index; (index = next++) < tasks;) task(index);
  };
  std::vector<Helper> helpers;
  for (long i = 1; i < std::min(threads, tasks); ++i) helpers.emplace_back(work);
  work();
  for (Helper& helper : helpers) helper.wait();
}

inline long blocks(long count, long size) { return (count + size - 1) / size; }

// Calls task(first, count) over [0, total) in blocks of `size`.
template <class Task>
void parallel_blocks(long threads, long total, long size, Task task) {
  parallel(threads, blocks(total, size), [&](long block) { task(block * size, std::min(size, total - block * size)); });
}

}  // namespace fused
