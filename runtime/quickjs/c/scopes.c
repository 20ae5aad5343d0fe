// Drain scopes. A scope moves the queued jobs to a list of its own, so running a job is no
// different inside one.

typedef struct PhScope {
    struct PhScope *outer;
    uint64_t number;
    struct list_head aside;
} PhScope;

static bool ph_is_loader_job(const JSJobEntry *job);

static void ph_move_job(struct list_head *job, struct list_head *to_end_of) {
    list_del(job);
    list_add_tail(job, to_end_of);
}

// Returns the scope's number, or 0 with an exception pending.
uint64_t ph_begin_scope(JSContext *ctx, bool admits_loader_jobs) {
    JSRuntime *rt = ctx->rt;
    PhScope *scope = js_malloc(ctx, sizeof *scope);
    if (!scope)
        return 0;
    *scope = (PhScope){.outer = rt->ph.scope, .number = ++rt->ph.scopes_begun};
    init_list_head(&scope->aside);
    struct list_head *link, *next;
    list_for_each_safe(link, next, &rt->job_list) {
        if (!admits_loader_jobs || !ph_is_loader_job(list_entry(link, JSJobEntry, link)))
            ph_move_job(link, &scope->aside);
    }
    rt->ph.scope = scope;
    return scope->number;
}

static bool ph_is_open(const JSRuntime *rt, uint64_t number) {
    const PhScope *scope = rt->ph.scope;
    while (scope && scope->number != number)
        scope = scope->outer;
    return scope;
}

// Ends a scope and any inside it, unless it has ended already.
void ph_end_scope(JSRuntime *rt, uint64_t number) {
    if (!ph_is_open(rt, number))
        return;
    while (rt->ph.scope && rt->ph.scope->number >= number) {
        PhScope *scope = rt->ph.scope;
        while (!list_empty(&scope->aside)) {
            struct list_head *last = scope->aside.prev;
            list_del(last);
            list_add(last, &rt->job_list);
        }
        rt->ph.scope = scope->outer;
        js_free_rt(rt, scope);
    }
}

// Queues a job that runs once `scope` has ended. With NULL, it is an ordinary job.
static int ph_enqueue_after(PhScope *scope, JSContext *ctx, JSJobFunc *job, int argc,
                            JSValueConst *argv) {
    if (JS_EnqueueJob(ctx, job, argc, argv))
        return -1;
    if (scope)
        ph_move_job(ctx->rt->job_list.prev, &scope->aside);
    return 0;
}

static int ph_enqueue_outside_scopes(JSContext *ctx, JSJobFunc *job, int argc, JSValueConst *argv) {
    PhScope *scope = ctx->rt->ph.scope;
    while (scope && scope->outer)
        scope = scope->outer;
    return ph_enqueue_after(scope, ctx, job, argc, argv);
}

static void ph_take_jobs_of(JSContext *ctx, struct list_head *jobs, struct list_head *taken) {
    struct list_head *link, *next;
    list_for_each_safe(link, next, jobs) {
        if (list_entry(link, JSJobEntry, link)->ctx == ctx)
            ph_move_job(link, taken);
    }
}

// Frees a context's jobs, those set aside too. Other contexts may still call its functions, and a
// job does not keep its context alive. So `heir`, which must outlive it, stands in from now on: for
// its jobs, and for the host's data.
void ph_retire_context(JSContext *ctx, JSContext *heir) {
    JSRuntime *rt = ctx->rt;
    ctx->ph_heir = heir;
    ctx->user_opaque = heir->user_opaque;
    struct list_head taken, *link, *next;
    init_list_head(&taken);
    ph_take_jobs_of(ctx, &rt->job_list, &taken);
    for (PhScope *scope = rt->ph.scope; scope; scope = scope->outer)
        ph_take_jobs_of(ctx, &scope->aside, &taken);
    list_for_each_safe(link, next, &taken) {
        JSJobEntry *job = list_entry(link, JSJobEntry, link);
        for (int i = 0; i < job->argc; i++)
            JS_FreeValueRT(rt, job->argv[i]);
        js_free_rt(rt, job);
    }
}
