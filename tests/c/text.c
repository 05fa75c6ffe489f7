int main(void) {
  char text[4];
  int length = snprintf(text, sizeof text, "%d", 12345);
  fputs(text, stdout);
  fputc('|', stdout);
  puts(strstr("a loop", "lo"));
  return length + snprintf(NULL, 0, "ab") + !strstr(text, "4");
}
