// NumPy arrays as the kernels need them: contiguous, and of the shape that they expect.
#pragma once
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

namespace fused {

using Shape = std::vector<npy_intp>;

inline std::string describe(const Shape& shape) {
  std::string text;
  for (npy_intp size : shape) text += (text.empty() ? "" : ", ") + std::to_string(size);
  return "(" + text + ")";
}

// Theano has checked the type and the number of axes.
template <class T>
struct Input {
  PyArrayObject* array;
  Input(PyArrayObject* given) : array(PyArray_GETCONTIGUOUS(given)) {
    if (!array) throw std::bad_alloc();
  }
  Input(const Input&) = delete;
  ~Input() { Py_DECREF(array); }

  T* data() const { return static_cast<T*>(PyArray_DATA(array)); }
  long size(int axis) const { return PyArray_DIM(array, axis); }
  Shape shape() const { return Shape(PyArray_DIMS(array), PyArray_DIMS(array) + PyArray_NDIM(array)); }
  void expect(const char* name, const Shape& wanted) const {
    if (shape() != wanted)
      throw std::invalid_argument(std::string(name) + " has shape " + describe(shape()) + ", not " + describe(wanted));
  }
};
using Floats = const Input<float>&;
using Integers = const Input<int64_t>&;

inline float* allocate(PyArrayObject*& output, Shape shape) {
  Py_XDECREF(output);
  output = reinterpret_cast<PyArrayObject*>(PyArray_EMPTY(shape.size(), shape.data(), NPY_FLOAT32, 0));
  if (!output) throw std::bad_alloc();
  return static_cast<float*>(PyArray_DATA(output));
}

// For an Op that overwrites its input.
inline float* reuse(PyArrayObject*& output, Floats input) {
  Py_INCREF(input.array);
  Py_XDECREF(output);
  output = input.array;
  return input.data();
}

}  // namespace fused
