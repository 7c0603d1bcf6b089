// Images and samplers as arguments.
#pragma once

#include "kernel.hpp"

namespace cltour::run {

/// Takes a name such as "rgba-unorm8". Gives nothing for any other text.
std::vector<cl_uint> parse_image_format(std::string_view name);
std::string image_format_name(const std::vector<cl_uint>& format);
Element pixel_of(const std::vector<cl_uint>& format);

/// The format that suits the function with which the kernel uses an image, such as read_imagef.
/// `bits` is those of a picture's channels, or 32.
std::vector<cl_uint> usual_format(const Kernel& kernel, const std::string& image, int bits);

bool is_picture_file(const std::filesystem::path& file);
/// Chooses the format, if there is none yet.
Array read_picture_as(const std::string& file, const cl::Device& device, const Kernel& kernel,
                      const std::string& image, std::vector<cl_uint>& format);
void write_png(const std::filesystem::path& file, const Array& pixels,
               const std::vector<cl_uint>& format);

/// Takes words such as "linear,clamp-to-edge".
std::vector<cl_uint> parse_sampler(std::string_view text);
std::string sampler_text(const std::vector<cl_uint>& settings);

}  // namespace cltour::run
