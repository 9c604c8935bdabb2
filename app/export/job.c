#include "app/export/job.h"

#include <string.h>
#include <strings.h>

#include "engine/base/literal.h"

enum { STILL_RATE = 20 };
static const Nanos USUAL_HOLD = 3 * SECOND, USUAL_PAUSE = 3 * SECOND, LONGEST_WAIT = 600 * SECOND;

typedef enum { A_FILM = 1, A_STILL = 2, CUE_STILLS = 4, A_TRACE = 8 } Product;

static Product product_of(const Job *job)
{
    if (job->format->still)
        return job_is_series(job) ? CUE_STILLS : A_STILL;
    return job->format->film ? A_FILM : A_TRACE;
}

/* A flag that would do nothing is a misunderstanding, so it is refused. */
static bool check_flags(const Job *job, const Options *options, Problem *problem)
{
    static const char films[] = "it is for .html, .cast, .gif and .mp4";
    static const char screens[] = "a trace has no screen";
    const ExportFlags *flags = &options->export;
    const uint32_t drawn = A_FILM | A_STILL | CUE_STILLS;
    const struct {
        const char *name;
        bool given;
        uint32_t suits;
        const char *advice;
    } rules[] = {
        {"--cues", flags->cues, CUE_STILLS, "it makes stills: .png, .svg or .txt"},
        {"--marks", flags->marks, CUE_STILLS, "it makes stills: .png, .svg or .txt"},
        {"--bare", flags->bare, drawn, screens},
        {"--at", flags->at, A_STILL, "it picks a single still; try --from and --to"},
        {"--later", flags->later, flags->at ? A_STILL : 0, "it goes with --at"},
        {"--from", flags->from, ~(uint32_t)A_STILL, "a still is one moment; try --at"},
        {"--to", flags->to, ~(uint32_t)A_STILL, "a still is one moment; try --at"},
        {"--length", flags->length > 0, flags->at ? 0 : drawn, "it is playing time, for a film"},
        {"--fps", flags->fps > 0, A_FILM, films},
        {"--hold", flags->hold, A_FILM, films},
        {"--max-pause", flags->max_pause > 0, A_FILM, films},
        {"--size", flags->size, drawn, screens},
        {"--view", flags->view, drawn, screens},
        {"--pane", flags->pane, drawn, screens},
        {"--pixels", flags->pixels, job->format->pixels ? drawn : 0,
         "it is for pictures and video"},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i].given && !(rules[i].suits & product_of(job)))
            return problem_set(problem, "%s does not suit this %s export: %s", rules[i].name,
                               job->format->ending, rules[i].advice);
    return true;
}

/* It is read as `seek` reads it, so that the two cannot disagree on what is a time. */
static bool read_bound(Bound *bound, const char *flag, const char *text, Problem *problem)
{
    if (!text)
        return true;
    char buffer[MAX_TEXT];
    Text line = TEXT_IN(buffer);
    text_addf(&line, "seek %s", text);
    Command seek;
    if (!command_parse(buffer, NULL, &seek, problem))
        return problem_at(problem, flag, 0);
    if (strcasecmp(seek.text, "start") == 0) {
        seek.text[0] = '\0';
        seek.time = 0;
    }
    if (strcasecmp(seek.text, "end") == 0)
        return bound->t == NEVER || problem_set(problem, "nothing comes after --from end");
    *bound = (Bound){flag, .t = seek.text[0] ? NEVER : seek.time};
    text_copy(bound->mark, sizeof bound->mark, seek.text);
    return true;
}

static bool read_size(Size *size, const char *flag, const char *text, Size least, Size most,
                      Problem *problem)
{
    if (!text)
        return true;
    char width[MAX_NAME];
    Text first = TEXT_IN(width);
    const size_t cut = strcspn(text, "xX");
    text_add_bytes(&first, text, cut);
    int64_t across = 0;
    int64_t down = 0;
    if (!text[cut])
        problem_set(problem, "write a width and a height, such as %dx%d, not '%s'", size->width,
                    size->height, text);
    else if (literal_number(width, "the width", least.width, most.width, &across, problem))
        literal_number(text + cut + 1, "the height", least.height, most.height, &down, problem);
    if (down < least.height || down > most.height)
        return problem_at(problem, flag, 0);
    *size = (Size){(int32_t)across, (int32_t)down};
    return true;
}

static bool read_wait(Nanos *wait, const char *flag, const char *text, Problem *problem)
{
    return !text ||
           (literal_playing_time(text, wait, problem) &&
            (*wait <= LONGEST_WAIT ||
             problem_set(problem, "it is over the limit of 10 minutes"))) ||
           problem_at(problem, flag, 0);
}

static bool read_panes(Job *job, const char *list, Problem *problem)
{
    static const char between[] = ", ";
    Keywords names = view_keywords(COMMAND_POINT);
    names.words[names.count++] = "caption";
    do {
        char name[MAX_NAME];
        Text text = TEXT_IN(name);
        const size_t length = strcspn(list, between);
        text_add_bytes(&text, list, length);
        size_t index = 0;
        if (!literal_choice(name, names.what, names.words, names.count, &index, problem))
            return false;
        job->caption |= index == PANE_COUNT;
        job->panes |= index == PANE_COUNT ? 0 : 1U << index;
        list += length + strspn(list + length, between);
    } while (*list);
    return true;
}

static bool read_looks(Job *job, const Options *options, Problem *problem)
{
    const ExportFlags *flags = &options->export;
    const Keywords views = view_keywords(COMMAND_VIEW);
    if (flags->pane && !read_panes(job, flags->pane, problem))
        return problem_at(problem, "--pane", 0);
    size_t view = job->panes ? VIEW_OVERVIEW : VIEW_COUNT;
    if (flags->view &&
        !literal_choice(flags->view, views.what, views.words, views.count, &view, problem))
        return problem_at(problem, "--view", 0);
    if (job->panes && view != VIEW_OVERVIEW)
        return problem_set(problem, "--pane crops the overview; leave out --view");
    job->view = (ViewKind)view;
    return theme_load(&job->theme, options->theme ? options->theme : theme_names()[0], problem) &&
           read_size(&job->screen, "--size", flags->size, (Size){30, 8}, (Size){400, 200},
                     problem) &&
           read_size(&job->pixels, "--pixels", flags->pixels, (Size){160, 90}, (Size){7680, 4320},
                     problem);
}

bool job_read(Job *job, const Options *options, Problem *problem)
{
    const ExportFlags *flags = &options->export;
    if (!flags->output)
        return problem_set(problem, "export needs a file to write; add, for example, -o talk.gif");
    const FileFormat *format = file_format_of(flags->output, false, problem);
    if (!format)
        return false;
    *job = (Job){
        .path = flags->output,
        .format = format,
        .force = options->force,
        .cues = flags->cues,
        .marks = flags->marks,
        .bare = flags->bare || format->bare,
        .from.t = 0,
        .to.t = NEVER,
        .length = flags->length > 0 ? flags->length : NEVER,
        .later = NEVER,
        .screen = USUAL_SCREEN,
        .pixels = SLIDE,
        .ascii = options->ascii,
        .own_theme = options->theme != NULL,
        .rate = format->film ? format->usual_rate : STILL_RATE,
        .hold = USUAL_HOLD,
        .longest_pause = flags->max_pause > 0 ? flags->max_pause : USUAL_PAUSE,
    };
    job->rate = flags->fps > 0 ? (int32_t)flags->fps : job->rate;
    if (!check_flags(job, options, problem))
        return false;
    if (format->film && job->rate > format->most_rate)
        return problem_set(problem, "--fps is over the limit of %d for a %s", format->most_rate,
                           format->ending);
    return read_bound(&job->from, "--from", flags->from, problem) &&
           read_bound(&job->to, "--to", flags->to, problem) &&
           read_bound(&job->to, "--at", flags->at, problem) && job_check_order(job, problem) &&
           read_wait(&job->later, "--later", flags->later, problem) &&
           read_wait(&job->hold, "--hold", flags->hold, problem) &&
           read_looks(job, options, problem);
}

bool job_check_order(const Job *job, Problem *problem)
{
    return job->from.t == NEVER || job->from.t <= job->to.t ||
           problem_set(problem, "--from is at %s, which is after --to at %s",
                       nanos_label(job->from.t).text, nanos_label(job->to.t).text);
}

bool bound_is_too_late(const Bound *bound, Nanos end, Problem *problem)
{
    problem_set(problem, "%s is after the run's end at %s; it is engine time, not playing time",
                nanos_label(bound->t).text, nanos_exact_label(end).text);
    return problem_at(problem, bound->flag, 0);
}

bool bound_is_dropped(const Bound *bound, Problem *problem)
{
    problem_set(problem, "the mark '%s' is in a part of the run that was dropped, as by a fork",
                bound->mark);
    return problem_at(problem, bound->flag, 0);
}

bool bound_is_unknown(const Bound *bound, const char *marks, Problem *problem)
{
    if (marks[0])
        problem_set(problem, "found no mark '%s', only %s", bound->mark, marks);
    else
        problem_set(problem,
                    "found no mark '%s', nor any other; give a time such as 20ms, or set one "
                    "with --do 'when steal 1 mark %s'",
                    bound->mark, bound->mark);
    return problem_at(problem, bound->flag, 0);
}
