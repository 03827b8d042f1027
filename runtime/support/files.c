#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

bool pm_write_all(int descriptor, const PmText* text) {
  sigset_t fatal;
  sigset_t before;
  sigemptyset(&fatal);
  sigaddset(&fatal, SIGPIPE);
  sigaddset(&fatal, SIGXFSZ);
  sigprocmask(SIG_BLOCK, &fatal, &before);
  sigset_t pending;
  sigpending(&pending);

  int error = 0;
  for (size_t done = 0; done < text->length && !error;) {
    const ssize_t written = write(descriptor, text->data + done, text->length - done);
    if (written >= 0)
      done += (size_t)written;
    else if (errno != EINTR)
      error = errno;
  }
  // Takes back the signal that the write has raised, but none that the program had pending.
  const int raised = error == EPIPE ? SIGPIPE : SIGXFSZ;
  if ((error == EPIPE || error == EFBIG) && !sigismember(&pending, raised)) {
    sigdelset(&fatal, error == EPIPE ? SIGXFSZ : SIGPIPE);
    sigtimedwait(&fatal, NULL, &(struct timespec){0});
  }
  sigprocmask(SIG_SETMASK, &before, NULL);
  errno = error;
  return !error;
}

bool pm_write_new_file(const char* path, const PmText* text) {
  const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0)
    return false;
  int error = pm_write_all(descriptor, text) ? 0 : errno;
  if (close(descriptor) != 0 && !error)
    error = errno;
  if (error)
    unlink(path);
  errno = error;
  return !error;
}

bool pm_read_file(const char* path, PmText* text) {
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return false;
  char block[2048];
  ssize_t count = 0;
  while ((count = read(descriptor, block, sizeof block)) > 0 || (count < 0 && errno == EINTR))
    pm_append_span(text, block, count > 0 ? (size_t)count : 0);
  close(descriptor);
  return count == 0 && text->data && !text->arena->exhausted;
}

bool pm_make_directories(PmArena* arena, const char* path) {
  if (mkdir(path, 0777) == 0 || errno == EEXIST)
    return true;
  const char* slash = strrchr(path, '/');
  if (errno != ENOENT || !slash || slash == path)
    return false;
  return pm_make_directories(arena, pm_copy_span(arena, path, (size_t)(slash - path))) &&
         (mkdir(path, 0777) == 0 || errno == EEXIST);
}
