// A real program for `phiscope ssa` to rewrite: it encodes pictures in each format that stb
// writes, decodes them whole and cut short, and prints a checksum of every result.
#include <stdio.h>
#include <string.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { WIDTH = 67, HEIGHT = 45, MOST_CHANNELS = 4 };

static unsigned char file[1 << 17];
static int file_size;

static void append(void *context, void *bytes, int size) {
  memcpy(file + file_size, bytes, size);
  file_size += size;
}

static unsigned checksum(const unsigned char *bytes, int size) {
  unsigned sum = 0;
  while (size--) sum = sum * 31 + *bytes++;
  return sum;
}

static void decode(const char *format) {
  printf("%s: %d bytes, %08x;", format, file_size, checksum(file, file_size));
  for (int wanted = 1; wanted <= MOST_CHANNELS; wanted++) {
    int width, height, channels;
    unsigned char *pixels = stbi_load_from_memory(file, file_size, &width, &height, &channels, wanted);
    printf(" %08x", checksum(pixels, width * height * wanted));
    stbi_image_free(pixels);
  }
  int unused;
  printf("; cut short: %d\n", stbi_info_from_memory(file, 10, &unused, &unused, &unused));
  file_size = 0;
}

int main(void) {
  static unsigned char pixels[WIDTH * HEIGHT * MOST_CHANNELS];
  static float radiances[sizeof pixels];
  for (unsigned i = 0; i < sizeof pixels; i++) {
    pixels[i] = i % 900 < 300 ? i / 900 : i * i / 97;
    radiances[i] = pixels[i] / 64.0f;
  }
  for (int channels = 1; channels <= MOST_CHANNELS; channels++) {
    stbi_write_png_to_func(append, NULL, WIDTH, HEIGHT, channels, pixels, 0);
    decode("png");
    stbi_write_jpg_to_func(append, NULL, WIDTH, HEIGHT, channels, pixels, 24 * channels);
    decode("jpg");
    stbi_write_bmp_to_func(append, NULL, WIDTH, HEIGHT, channels, pixels);
    decode("bmp");
    stbi_write_tga_to_func(append, NULL, WIDTH, HEIGHT, channels, pixels);
    decode("tga");
    stbi_write_hdr_to_func(append, NULL, WIDTH, HEIGHT, channels, radiances);
    decode("hdr");
  }
}
