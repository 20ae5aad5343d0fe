// Stops a script for good. One uncatchable error is not enough: promise executors, async
// generators and modules with top-level await turn it into a rejection and carry on. So every later
// call and jump throws another, until the interrupt handler is cleared.

static int ph_interrupt_again(JSContext *ctx, void *opaque) {
    ctx->interrupt_counter = 0;
    return 1;
}

void ph_halt(JSContext *ctx) {
    JS_SetInterruptHandler(ctx->rt, ph_interrupt_again, NULL);
    ctx->interrupt_counter = 0;
    JS_ThrowInterrupted(ctx);
}
