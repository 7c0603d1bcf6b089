// "Why is my plain loop faster?" The arithmetic of kernels/polynomial.cl, on the host.
#pragma once

#include <cstddef>

/// The terms of the polynomial, which set the work for each element.
constexpr int few_terms = 2;
constexpr int many_terms = 64;

void plain_loop(int terms, const float* x, float* y, std::size_t n);
