// Adds up floats, and measures the error of some formulas. It checks what OpenCL promises of each.
#include <cmath>
#include <iomanip>
#include <iostream>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "cltour/program.hpp"
#include "lesson.hpp"

int main() try {
  const cl::Device device = cltour::select_device();
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  std::cout << "Device: " << cltour::device_name(device) << '\n' << std::setprecision(9);

  std::vector<float> x(cltour::suitable_length(device, 100003));
  double exact = 0;
  float running_total = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] = 0.5F + static_cast<float>(i * i % 2003) / 1000;
    exact += x[i];
    running_total += x[i];
  }
  Summer summer = make_summer(queue, KERNEL_DIR "/float_sum.cl", x.size(), 256);
  const float total = sum(queue, summer, cl::Buffer(queue, x.begin(), x.end(), true), x.size());
  std::cout << "The sum is " << exact << ". The device gets " << total << ", and a plain loop "
            << running_total << ".\n";
  bool right = std::abs(total - exact) <= error_bound(summer, x.size()) * exact;

  // The square is 1 + 2^-11 + 2^-24, and a float has no room for the last of those.
  const cl::Program formulas = build_formulas(context, KERNEL_DIR "/formulas.cl", false);
  const auto [as_written, fused, apart] =
      multiply_add(queue, formulas, 1 + 0x1p-12F, 1 + 0x1p-12F, -1);
  std::cout << "a * b + c is " << as_written << ": fused " << fused << ", apart " << apart << '\n';
  right = right && fused == 0x1p-11F + 0x1p-24F && apart == 0x1p-11F;

  for (const std::string name : {"sine", "native_sine"}) {
    cl::Kernel kernel = cltour::make_kernel(formulas, name);
    const double ulp =
        worst_ulp(x, evaluate(queue, kernel, x), [](double v) { return std::sin(v); });
    std::cout << name << " is off by up to " << std::ceil(ulp) << " ulp\n";
    right = right && (ulp <= 4 || name == "native_sine");  // That one comes with no promise.
  }
  const double half_ulp =
      worst_ulp(x, through_halves(queue, formulas, x), [](double v) { return v; });
  std::cout << "A float that was kept as a half is off by up to " << half_ulp << " ulp\n";
  right = right && half_ulp <= 4096;  // It has 13 bits fewer, and is rounded to the nearest.

  std::cout << (right ? "Verified: every result is within" : "WRONG: a result is outside")
            << " its bound\n";
  return right ? 0 : 1;
} catch (const cl::Error& error) {
  std::cerr << "error: " << cltour::describe(error) << '\n';
  return 3;
} catch (const cltour::Error& error) {
  std::cerr << "error: " << error.what() << '\n';
  return static_cast<int>(error.failure());
}
