// Exceptions and streams, which only C++ has.

#include "harness.h"

#include <cxxabi.h>
#include <dlfcn.h>

#include <cstdlib>
#include <exception>
#include <ext/stdio_sync_filebuf.h>
#include <iostream>
#include <string>

const bool has_destructors = true;

namespace {

/// The stack has been unwound by the time that an exception is caught.
thread_local trace last_throw;

void report_current_exception() {
    const char *mangled = abi::__cxa_current_exception_type()->name();
    char *demangled = abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr);
    std::string kind = demangled ? demangled : mangled, message;
    std::free(demangled);
    trace thrown_at = last_throw;
    try {
        throw;
    } catch (const std::bad_array_new_length &) {
        message = "the length of an array is negative or far too large";
    } catch (const std::bad_alloc &) {
        send_raised("memory", "", "", &thrown_at);
        return;
    } catch (const std::exception &error) {
        message = error.what();
    } catch (const std::exception *error) {
        message = error->what();
    } catch (const std::string &text) {
        kind = "It threw a string";
        message = text;
    } catch (const char *text) {
        kind = "It threw a string";
        message = text ? text : "";
    } catch (int number) {
        kind = "It threw a number";
        message = std::to_string(number);
    } catch (...) {
    }
    send_raised("raised", kind.c_str(), message.c_str(), &thrown_at);
}

void *(*their_new)(std::size_t);
void (*their_delete)(void *);

void on_terminate() {
    if (!abi::__cxa_current_exception_type()) fault("terminate", "");
    report_current_exception();
    std::_Exit(134);
}

} // namespace

/// These take the place of the library's, which `throw` and the containers' own checks call.
void on_throw(void *error, void *type, void (*destroy)(void *)) __asm__("__cxa_throw");
[[noreturn]] void on_misuse(const char *file, int line, const char *function,
                            const char *condition) __asm__("_ZSt21__glibcxx_assert_failPKciS0_S0_");

void on_throw(void *error, void *type, void (*destroy)(void *)) {
    static const auto next = reinterpret_cast<decltype(&on_throw)>(dlsym(RTLD_NEXT, "__cxa_throw"));
    last_throw = trace_from(__builtin_return_address(0));
    next(error, type, destroy);
    std::abort();
}

void on_misuse(const char *, int, const char *, const char *condition) { fault("misuse", condition ? condition : ""); }

/// A submission's own `new` and `delete` must serve the standard library too, as each frees what the other made.
extern "C" void _grade_use_allocator(void *(*make)(std::size_t), void (*drop)(void *)) {
    if (make != static_cast<decltype(make)>(operator new)) their_new = make;
    if (drop != static_cast<decltype(drop)>(operator delete)) their_delete = drop;
}

/// Optimised, so as to leave no frame in the trace of an allocation.
__attribute__((optimize("O2"))) void *operator new(std::size_t size) {
    static const auto usual = reinterpret_cast<decltype(their_new)>(dlsym(RTLD_NEXT, "_Znwm"));
    return (their_new ? their_new : usual)(size);
}

void operator delete(void *block) noexcept {
    static const auto usual = reinterpret_cast<decltype(their_delete)>(dlsym(RTLD_NEXT, "_ZdlPv"));
    (their_delete ? their_delete : usual)(block);
}

void operator delete(void *block, std::size_t) noexcept { operator delete(block); }

void prepare_streams() {
    // `stdin` may have been replaced since `cin` was made. This is never destroyed, as `cin` is not.
    using Buffer = __gnu_cxx::stdio_sync_filebuf<char>;
    alignas(Buffer) static char room[sizeof(Buffer)];
    if (dynamic_cast<Buffer *>(std::cin.rdbuf())) std::cin.rdbuf(new (room) Buffer(stdin));
    std::set_terminate(on_terminate);
}

void flush_streams() {
    // Flushing one that is in step with `stdout` would take that one's lock.
    if (!dynamic_cast<__gnu_cxx::stdio_sync_filebuf<char> *>(std::cout.rdbuf())) std::cout.flush();
}

void catch_all(void (*action)(void *), void *argument) {
    try {
        action(argument);
    } catch (...) {
        report_current_exception();
    }
}
