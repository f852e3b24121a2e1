#include <stdio.h>
#include <string.h>

int main(void) {
  char word[64], best[64] = "";
  while (scanf("%63s", word) == 1) {
    if (strlen(word) > strlen(best)) strcpy(best, word);
  }
  printf("%s %zu\n", best, strlen(best));
  return 0;
}
