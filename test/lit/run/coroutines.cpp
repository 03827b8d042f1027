// A coroutine's work counts once, in the call path that resumes it.
// RUN: %fresh && for level in -O0 -O2; do %cxx -std=c++20 $level %s -o app && ./app && %loops | FileCheck %s || exit 1; done
// A symmetric transfer stays a jump, or a chain of a million would overflow the stack.
// RUN: %cxx -std=c++20 -O2 %s -o app && (ulimit -s 8192 && ./app chain)

// CHECK-DAG: {{^}}main->first numbers.{{.*}}.L1 entries=1/1 trips=9{{ }}
// CHECK-DAG: {{^}}main->second numbers.{{.*}}.L1 entries=0/0 trips=991{{ }}
// CHECK-DAG: {{^}}main->first numbers.{{.*}}.L2 entries=10/10 trips=45{{ }}
// CHECK-DAG: {{^}}main->second numbers.{{.*}}.L2 entries=990/990 trips=499455{{ }}
// CHECK-DAG: {{^}}main->second->after_catch after_catch.L1 entries=1/1 trips=1000{{ }}

#if __cplusplus >= 202002L // The linter reads all tests as C++17.
#include <coroutine>

struct Task {
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;
  struct Return {
    bool await_ready() noexcept { return false; }
    std::coroutine_handle<> await_suspend(Handle own) noexcept { return own.promise().waiter; }
    void await_resume() noexcept {}
  };
  struct promise_type {
    std::coroutine_handle<> waiter = std::noop_coroutine();
    Task get_return_object() { return {Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    Return final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int) { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  bool await_ready() { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> waiter) {
    handle.promise().waiter = waiter;
    return handle;
  }
  void await_resume() { handle.destroy(); }
  Handle handle;
};

volatile int sink;
volatile int thousand = 1000;

extern "C" void after_catch(int n) {
  for (int i = 0; i < n; ++i)
    sink = i;
}

Task numbers(int n) {
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < i; ++k)
      sink = k;
    co_yield i;
  }
  try {
    throw n;
  } catch (int) {
  }
  after_catch(n);
}

Task chain(int depth) {
  if (depth > 0)
    co_await chain(depth - 1);
}

extern "C" void first(Task task, int n) {
  for (int i = 0; i < n; ++i)
    task.handle.resume();
}

extern "C" void second(Task task) {
  while (!task.handle.done())
    task.handle.resume();
}

int main(int argc, char**) {
  const Task task = argc > 1 ? chain(1000 * thousand) : numbers(thousand);
  if (argc == 1)
    first(task, thousand / 100);
  second(task);
  task.handle.destroy();
}
#endif
