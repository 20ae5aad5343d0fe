// Stops a script for good. One uncatchable error is not enough: promise executors, async
// generators and modules with top-level await turn it into a rejection and carry on. So every later
// call and jump throws another, and no job runs, until the halt is lifted.

static void ph_begin_halt(JSContext *ctx) {
    JSRuntime *rt = ctx->rt;
    if (!rt->ph.is_halted)
        rt->ph.culprit = ctx;
    rt->ph.is_halted = true;
    struct list_head *link;
    list_for_each(link, &rt->context_list) {
        list_entry(link, JSContext, link)->interrupt_counter = 0;
    }
}

static int ph_interrupt(JSContext *ctx, void *opaque) {
    PhRuntime *ph = &ctx->rt->ph;
    if (!ph->is_halted && (!ph->deadline || js__hrtime_ns() < ph->deadline))
        return 0;
    ph_begin_halt(ctx);
    return 1;
}

void ph_halt(JSContext *ctx) {
    JS_SetInterruptHandler(ctx->rt, ph_interrupt, NULL);
    ph_begin_halt(ctx);
    JS_ThrowInterrupted(ctx);
}

// Halts whatever runs that long from now. With 0, nothing is halted.
void ph_halt_after(JSRuntime *rt, uint64_t nanoseconds) {
    JS_SetInterruptHandler(rt, ph_interrupt, NULL);
    rt->ph.deadline = nanoseconds ? js__hrtime_ns() + nanoseconds : 0;
}

bool ph_is_halted(const JSRuntime *rt) {
    return rt->ph.is_halted;
}

void ph_lift_halt(JSRuntime *rt) {
    rt->ph.is_halted = false;
}

// The context that was halted, or else that of the last job that threw. It may have been freed.
const JSContext *ph_culprit(const JSRuntime *rt) {
    return rt->ph.culprit;
}
