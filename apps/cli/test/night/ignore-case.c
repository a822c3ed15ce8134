// Preloaded, this makes a file answer to its name in any letter case, as on a Mac's disk.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *as_on_disk(const char *path) {
  static __thread char found[PATH_MAX];
  const char *slash = strrchr(path, '/');
  int folder_length = slash ? slash - path + 1 : 0;
  snprintf(found, sizeof found, "%.*s.", folder_length, path);
  DIR *folder = opendir(found);
  if (!folder) return path;
  struct dirent *entry;
  while ((entry = readdir(folder)) && strcasecmp(entry->d_name, path + folder_length)) {}
  if (entry) snprintf(found, sizeof found, "%.*s%s", folder_length, path, entry->d_name);
  closedir(folder);
  return entry ? found : path;
}

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

int lstat64(const char *path, struct stat64 *stats) { return REAL(lstat64)(as_on_disk(path), stats); }
int stat64(const char *path, struct stat64 *stats) { return REAL(stat64)(as_on_disk(path), stats); }
int unlink(const char *path) { return REAL(unlink)(as_on_disk(path)); }

// The mode is only read where the flags call for one.
int fold_open(const char *path, int flags, int mode) __asm__("open64");
int fold_open(const char *path, int flags, int mode) { return REAL(open64)(as_on_disk(path), flags, mode); }

// Node asks with statx, through syscall().
long fold_syscall(long number, long a, long b, long c, long d, long e, long f) __asm__("syscall");
long fold_syscall(long number, long a, long b, long c, long d, long e, long f) {
  if (number == SYS_statx && *(const char *)b) b = (long)as_on_disk((const char *)b);
  return REAL(syscall)(number, a, b, c, d, e, f);
}
