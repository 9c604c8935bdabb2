/* A film as H.264 in an MP4 file. ffmpeg encodes the frames, which reach it through a pipe. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/picture/canvas.h"
#include "app/picture/format.h"
#include "engine/base/memory.h"

#ifdef __APPLE__
extern char **environ;
#endif

/* Every slide program plays yuv420p. The colour matrix is named, or players guess it and the theme
 * shifts. The bytes depend on the number of threads, so that is fixed. */
#define ARGUMENTS                                                                                  \
    "ffmpeg -nostdin -loglevel error -xerror -f rawvideo -pixel_format rgb24 -video_size %dx%d "   \
    "-framerate %d -i pipe:0 -vf scale=out_color_matrix=bt709:flags=bicubic+bitexact "             \
    "-pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 "           \
    "-c:v libx264 -preset veryfast -crf 18 -threads 4 -fflags +bitexact -movflags +faststart "     \
    "-f mp4 -y"
enum { MOST_ARGUMENTS = 64 };

typedef struct {
    Canvas canvas;
    const char *file;
    pid_t encoder;
    FILE *frames;
    FILE *errors; /* ffmpeg's stderr */
} Mp4;

/* Returns an errno. No shell sees the file's name, and "file:" keeps ffmpeg from reading it as an
 * option or an address. */
static int spawn_encoder(Mp4 *mp4, const Setup *setup, int input)
{
    char line[MAX_TEXT];
    (void)snprintf(line, sizeof line, ARGUMENTS, setup->geometry.pixels.width,
                   setup->geometry.pixels.height, setup->rate);
    char *arguments[MOST_ARGUMENTS] = {0};
    size_t count = 0;
    char *rest = NULL;
    for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        arguments[count++] = word;
    const size_t size = sizeof "file:" + strlen(setup->file);
    arguments[count] = memory_alloc(size, 1);
    (void)snprintf(arguments[count], size, "file:%s", setup->file);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(mp4->errors), STDERR_FILENO);
    const int error = posix_spawnp(&mp4->encoder, "ffmpeg", &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(arguments[count]);
    return error;
}

static int start_encoder(Mp4 *mp4, const Setup *setup)
{
    int ends[2];
    mp4->errors = tmpfile();
    if (!mp4->errors || pipe(ends) != 0)
        return errno;
    /* If ffmpeg held the writing end too, it would wait for ever for the last frame. */
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    mp4->frames = fdopen(ends[1], "w");
    const int error = mp4->frames ? spawn_encoder(mp4, setup, ends[0]) : errno;
    close(ends[0]);
    if (!mp4->frames)
        close(ends[1]);
    return error;
}

static void release(Mp4 *mp4, Text *warning)
{
    if (mp4->frames)
        (void)fclose(mp4->frames);
    if (mp4->errors)
        (void)fclose(mp4->errors);
    canvas_close(&mp4->canvas, warning);
    free(mp4);
}

static void *mp4_open(const Setup *setup, Problem *problem)
{
    Canvas canvas;
    if (!canvas_open(&canvas, &setup->geometry, problem))
        return NULL;
    Mp4 *mp4 = memory_alloc(1, sizeof *mp4);
    *mp4 = (Mp4){.canvas = canvas, .file = setup->file};
    const int error = start_encoder(mp4, setup);
    if (error == 0)
        return mp4;
    if (error == ENOENT)
        problem_set(problem, "an .mp4 needs ffmpeg, which is not on the PATH; install it (on "
                             "Debian: apt install ffmpeg), or write a .gif");
    else
        problem_set(problem, "cannot start ffmpeg: %s", strerror(error));
    char unused[MAX_TEXT];
    Text warning = TEXT_IN(unused);
    release(mp4, &warning);
    return NULL;
}

static bool mp4_add(void *film, const Frame *frame)
{
    Mp4 *mp4 = film;
    canvas_paint(&mp4->canvas, frame->picture);
    for (int64_t i = 0; i < frame->length && !ferror(mp4->frames); i++)
        fwrite(mp4->canvas.pixels, 1, mp4->canvas.size, mp4->frames);
    return !ferror(mp4->frames);
}

static bool explain_failure(const Mp4 *mp4, int status, Problem *problem)
{
    char message[MAX_TEXT / 2] = "";
    rewind(mp4->errors);
    if (fgets(message, sizeof message, mp4->errors))
        message[strcspn(message, "\r\n")] = '\0';
    const char *colon = message[0] ? ": " : "";
    if (WIFSIGNALED(status))
        return problem_set(problem, "ffmpeg was ended by signal %d%s%s", WTERMSIG(status), colon,
                           message);
    if (WEXITSTATUS(status) != 0)
        return problem_set(problem, "ffmpeg failed with status %d%s%s", WEXITSTATUS(status), colon,
                           message);
    return problem_set(problem, "ffmpeg did not write the whole video%s%s", colon, message);
}

static bool mp4_close(void *film, Text *warning, Problem *problem)
{
    Mp4 *mp4 = film;
    bool whole = !ferror(mp4->frames);
    whole = fclose(mp4->frames) == 0 && whole;
    mp4->frames = NULL;
    int status = 0;
    while (waitpid(mp4->encoder, &status, 0) < 0 && errno == EINTR)
        continue;
    /* Some versions complain of a full disk and still exit with 0. */
    struct stat written;
    struct stat message;
    whole = whole && status == 0 && stat(mp4->file, &written) == 0 && written.st_size > 0 &&
            fstat(fileno(mp4->errors), &message) == 0 && message.st_size == 0;
    const bool fine = whole || explain_failure(mp4, status, problem);
    release(mp4, warning);
    return fine;
}

const FilmCalls MP4_FILM = {mp4_open, mp4_add, mp4_close};
