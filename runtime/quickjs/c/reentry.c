// A drain scope can run jobs in the middle of a module's evaluation, which the engine's algorithm
// does not expect. Whatever would touch that evaluation waits until the scope has ended.

// Whether an evaluation that is on the stack has begun a module, or has listed it to run next.
bool ph_is_evaluating(const JSModuleDef *m) {
    bool is_listed = m->status == JS_MODULE_STATUS_EVALUATING_ASYNC && !m->has_tla &&
                     !m->pending_async_dependencies && !m->cycle_root->eval_has_exception;
    return m->status == JS_MODULE_STATUS_EVALUATING || is_listed;
}

// Whether evaluating `m` would meet such a module. Visits are stamped with `walk`.
static bool ph_imports_evaluating(JSRuntime *rt, JSModuleDef *m, uint64_t walk) {
    if (m->ph_walk == walk)
        return false;
    m->ph_walk = walk;
    if (ph_is_evaluating(m) || js_check_stack_overflow(rt, 0))
        return true;
    if (m->status != JS_MODULE_STATUS_LINKED)
        return ph_is_evaluating(m->cycle_root);
    for (int i = 0; i < m->req_module_entries_count; i++) {
        if (ph_imports_evaluating(rt, m->req_module_entries[i].module, walk))
            return true;
    }
    return false;
}

// Whether the end of `m` could release a module that such an evaluation has yet to release.
static bool ph_releases_evaluating(JSRuntime *rt, JSModuleDef *m, uint64_t walk) {
    if (m->ph_walk == walk)
        return false;
    m->ph_walk = walk;
    if (ph_is_evaluating(m) || js_check_stack_overflow(rt, 0))
        return true;
    for (int i = 0; i < m->req_module_entries_count; i++) {
        JSModuleDef *request = m->req_module_entries[i].module;
        if (ph_is_evaluating(request->cycle_root ? request->cycle_root : request))
            return true;
    }
    for (int i = 0; i < m->async_parent_modules_count; i++) {
        if (ph_releases_evaluating(rt, m->async_parent_modules[i], walk))
            return true;
    }
    return false;
}

// The arguments are the module, its owner, whether it threw, and what.
static JSValue ph_end_module_job(JSContext *ctx, int argc, JSValueConst *argv) {
    JSRuntime *rt = ctx->rt;
    if (rt->ph.scope && ph_releases_evaluating(rt, JS_VALUE_GET_PTR(argv[0]), ++rt->ph.walks)) {
        bool failed = ph_enqueue_after(rt->ph.scope, ctx, ph_end_module_job, argc, argv);
        return failed ? JS_EXCEPTION : JS_UNDEFINED;
    }
    JSCFunctionData *end = JS_VALUE_GET_BOOL(argv[2]) ? js_async_module_execution_rejected
                                                      : js_async_module_execution_fulfilled;
    return end(ctx, JS_UNDEFINED, 1, &argv[3], 0, argv);
}

static JSValue ph_end_module(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv,
                             int threw, JSValueConst *data) {
    JSValueConst arguments[] = {data[0], data[1], js_bool(threw), argv[0]};
    return ph_end_module_job(ctx, countof(arguments), arguments);
}

static JSValue ph_module_reaction(JSContext *ctx, JSValueConst module, bool threw) {
    JSModuleDef *m = JS_VALUE_GET_PTR(module);
    JSValueConst data[] = {module, m->ph_owner ? ph_owner_value(m->ph_owner) : JS_UNDEFINED};
    return JS_NewCFunctionData(ctx, ph_end_module, 1, threw, countof(data), data);
}
