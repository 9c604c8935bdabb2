#include "app/terminal/draw_thread.h"

#include <stdlib.h>

#include "engine/base/fatal.h"
#include "engine/base/memory.h"
#include "engine/base/thread.h"

struct DrawThread {
    Display *display;
    pthread_t id;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    DisplayFrame next; /* there is none while its cells are NULL */
    bool stopping;
};

/* tty.c ends a write to a stalled terminal with SIGALRM, which must reach the thread that writes.
 */
static void mask_alarm(int how)
{
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    pthread_sigmask(how, &alarm, NULL);
}

static void *draw_frames(void *argument)
{
    DrawThread *thread = argument;
    mask_alarm(SIG_UNBLOCK);
    pthread_mutex_lock(&thread->lock);
    while (!thread->stopping) {
        if (!thread->next.cells) {
            pthread_cond_wait(&thread->changed, &thread->lock);
            continue;
        }
        const DisplayFrame frame = thread->next;
        thread->next = (DisplayFrame){0};
        pthread_mutex_unlock(&thread->lock);
        display_show(thread->display, &frame);
        pthread_mutex_lock(&thread->lock);
    }
    pthread_mutex_unlock(&thread->lock);
    return NULL;
}

DrawThread *draw_thread_start(Display *display)
{
    DrawThread *thread = memory_alloc(1, sizeof *thread);
    thread->display = display;
    pthread_mutex_init(&thread->lock, NULL);
    pthread_cond_init(&thread->changed, NULL);
    mask_alarm(SIG_BLOCK);
    if (!thread_launch(&thread->id, draw_frames, thread))
        fatal("the system refused a thread; raise its limits (ulimit -u, ulimit -v)");
    return thread;
}

void draw_thread_show(DrawThread *thread, DisplayFrame frame)
{
    pthread_mutex_lock(&thread->lock);
    frame.whole |= thread->next.whole;
    free(thread->next.cells);
    thread->next = frame;
    pthread_mutex_unlock(&thread->lock);
    pthread_cond_signal(&thread->changed);
}

void draw_thread_stop(DrawThread *thread)
{
    pthread_mutex_lock(&thread->lock);
    thread->stopping = true;
    pthread_cond_signal(&thread->changed);
    pthread_mutex_unlock(&thread->lock);
    pthread_join(thread->id, NULL);
    mask_alarm(SIG_UNBLOCK);
    pthread_cond_destroy(&thread->changed);
    pthread_mutex_destroy(&thread->lock);
    free(thread->next.cells);
    free(thread);
}
