// What every binding shares: sets as Python integers, and running without the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "core/bits.hpp"
#include "core/watch.hpp"

namespace nanobind::detail {

template <>
struct type_caster<calsynth::Wide> {
  NB_TYPE_CASTER(calsynth::Wide, const_name("int"))

  bool from_python(handle source, std::uint32_t, cleanup_list*) noexcept {
    if (!PyLong_Check(source.ptr())) return false;
    int overflow;
    const long long small = PyLong_AsLongLongAndOverflow(source.ptr(), &overflow);
    value = {{static_cast<calsynth::Word>(small)}};
    if (!overflow) return small >= 0;
    object rest = borrow(source);
    for (calsynth::Word& word : value.word) {
      word = PyLong_AsUnsignedLongLongMask(rest.ptr());
      rest = rest >> int_(64);
      if (!PyObject_IsTrue(rest.ptr())) return true;
    }
    return false;
  }

  static handle from_cpp(const calsynth::Wide& mask, rv_policy, cleanup_list*) noexcept {
    int top = 3;
    while (top > 0 && !mask.word[top]) --top;
    object result = int_(mask.word[top]);
    while (top-- > 0) result = result << int_(64) | int_(mask.word[top]);
    return result.release();
  }
};

}  // namespace nanobind::detail

namespace calsynth {

namespace nb = nanobind;
using namespace nb::literals;

// A Python function that raises when the work must stop, such as `Budget.check`.
using Check = nb::typed<nb::callable, void()>;

// Runs `work(watch)` without the GIL. Ctrl-C, or an exception from `check`, ends it and reaches the caller.
template <class Work>
auto watched(const Check& check, Work&& work) {
  check();
  Watch watch([&check] {
    nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals()) throw nb::python_error();
    check();
  });
  nb::gil_scoped_release no_gil;
  return work(watch);
}

}  // namespace calsynth
