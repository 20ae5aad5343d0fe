// The engine's calls to a loader: import(), import.meta, synthetic modules and namespaces. Each is
// a method of the owner of the code that asks.

static const char ph_eval_prefix[] = "eval at ";

static JSValue ph_call_loader(JSContext *ctx, JSValueConst owner, const char *method, int argc,
                              JSValueConst *argv) {
    JSValue function = JS_GetPropertyStr(ctx, owner, method);
    return JS_IsException(function) ? function : JS_CallFree(ctx, function, owner, argc, argv);
}

static int ph_evaluate_synthetic(JSContext *ctx, JSModuleDef *m) {
    JSValueConst record = js_uint32(m->ph_record);
    JSValue result = ph_call_loader(ctx, ph_owner_value(m->ph_owner), "evaluate", 1, &record);
    JS_FreeValue(ctx, result);
    return JS_IsException(result) ? -1 : 0;
}

static JSValue ph_import_meta(JSContext *ctx, JSFunctionBytecode *b) {
    if (!b->ph_owner)
        return js_import_meta(ctx);
    JSValueConst record = js_uint32(b->ph_record);
    return ph_call_loader(ctx, ph_owner_value(b->ph_owner), "meta", 1, &record);
}

// The arguments of the job behind an import.
enum { PH_RESOLVE, PH_REJECT, PH_IMPORTER, PH_SPECIFIER, PH_ATTRIBUTES, PH_OWNER, PH_ARGUMENTS };

static JSValue ph_import_job(JSContext *ctx, int argc, JSValueConst *argv);

// Evaluates a linked module whose namespace is made, and then settles an import with it.
static JSValue ph_finish_import(JSContext *ctx, JSValueConst module, JSValueConst *job) {
    JSRuntime *rt = ctx->rt;
    JSModuleDef *m = JS_VALUE_GET_PTR(module);
    if (rt->ph.scope && ph_imports_evaluating(rt, m, ++rt->ph.walks)) {
        bool failed = ph_enqueue_after(rt->ph.scope, ctx, ph_import_job, PH_ARGUMENTS, job);
        return failed ? JS_EXCEPTION : JS_UNDEFINED;
    }
    JSValue evaluation = ph_evaluate(ctx, m);
    if (JS_IsException(evaluation))
        return evaluation;
    JSValueConst data[] = {job[PH_RESOLVE], job[PH_REJECT], module, job[PH_OWNER]};
    JSValue fulfilled = JS_NewCFunctionData(ctx, js_load_module_fulfilled, 0, 0, 4, data);
    JSValue rejected = JS_NewCFunctionData(ctx, js_load_module_rejected, 0, 0, 4, data);
    JSValue result = JS_IsException(fulfilled) || JS_IsException(rejected)
                         ? JS_EXCEPTION
                         : JS_PromiseThen(ctx, evaluation, fulfilled, rejected);
    JS_FreeValue(ctx, fulfilled);
    JS_FreeValue(ctx, rejected);
    JS_FreeValue(ctx, evaluation);
    return result;
}

static JSValue ph_import_job(JSContext *ctx, int argc, JSValueConst *argv) {
    JSValue module = ph_call_loader(ctx, argv[PH_OWNER], "import", 3, &argv[PH_IMPORTER]);
    JSValue result = JS_IsException(module) ? module : ph_finish_import(ctx, module, argv);
    JS_FreeValue(ctx, module);
    if (JS_IsException(result) && !JS_IsUncatchableError(ctx->rt->current_exception)) {
        JSValue error = JS_GetException(ctx);
        result = JS_Call(ctx, argv[PH_REJECT], JS_UNDEFINED, 1, vc(&error));
        JS_FreeValue(ctx, error);
    }
    return result;
}

static bool ph_is_loader_job(const JSJobEntry *job) {
    if (job->job_func != promise_reaction_job)
        return job->job_func == ph_import_job || job->job_func == js_dynamic_import_job;
    const JSCFunctionDataRecord *handler = JS_GetOpaque(job->argv[2], JS_CLASS_C_FUNCTION_DATA);
    return handler &&
           (handler->func == js_load_module_fulfilled || handler->func == js_load_module_rejected);
}

static int ph_enqueue_import(JSContext *ctx, int argc, JSValueConst *argv) {
    JSFunctionBytecode *b = ph_running_function(ctx->rt);
    if (!b || !b->ph_owner)
        return JS_EnqueueJob(ctx, js_dynamic_import_job, argc, argv);
    JSValueConst job[PH_ARGUMENTS];
    memcpy(job, argv, PH_OWNER * sizeof *job);
    job[PH_IMPORTER] = js_uint32(b->ph_record);
    job[PH_OWNER] = ph_owner_value(b->ph_owner);
    return JS_EnqueueJob(ctx, ph_import_job, PH_ARGUMENTS, job);
}

// Like import(), from outside a loader. The importer is the path that `specifier` is relative to.
JSValue ph_import(JSContext *ctx, JSValueConst owner, JSValueConst importer, JSValueConst specifier,
                  JSValueConst attributes) {
    JSValue settle[2];
    JSValue promise = JS_NewPromiseCapability(ctx, settle);
    if (JS_IsException(promise))
        return promise;
    JSValueConst job[] = {settle[0], settle[1], importer, specifier, attributes, owner};
    if (JS_EnqueueJob(ctx, ph_import_job, PH_ARGUMENTS, job)) {
        JS_FreeValue(ctx, promise);
        promise = JS_EXCEPTION;
    }
    JS_FreeValue(ctx, settle[0]);
    JS_FreeValue(ctx, settle[1]);
    return promise;
}

static JSValue ph_compile_eval(JSContext *ctx, const JSFunctionBytecode *maker, const char *text,
                               size_t length, int line, int flags, int scope) {
    const char *file = JS_AtomToCString(ctx, maker ? maker->filename : JS_ATOM_empty_string);
    if (!file)
        return JS_EXCEPTION;
    DynBuf name;
    js_dbuf_init(ctx, &name);
    if (strncmp(file, ph_eval_prefix, sizeof ph_eval_prefix - 1) != 0)
        dbuf_putstr(&name, ph_eval_prefix);
    dbuf_put(&name, file, strlen(file) + 1);
    JS_FreeCString(ctx, file);
    JSValue code = dbuf_error(&name)
                       ? JS_ThrowOutOfMemory(ctx)
                       : JS_EvalInternal(ctx, JS_UNDEFINED, text, length, (const char *)name.buf,
                                         line, flags | JS_EVAL_FLAG_COMPILE_ONLY, scope);
    dbuf_free(&name);
    return code;
}

static JSValue ph_eval(JSContext *ctx, JSValueConst this_obj, const char *text, size_t length,
                       int line, int flags, int scope) {
    JSFunctionBytecode *maker = ph_running_function(ctx->rt);
    JSValue code = ph_compile_eval(ctx, maker, text, length, line, flags, scope);
    if (JS_IsException(code))
        return code;
    if (maker && maker->ph_owner)
        ph_adopt_function(JS_VALUE_GET_PTR(code), maker->ph_owner, maker->ph_record);
    if ((flags & JS_EVAL_TYPE_MASK) != JS_EVAL_TYPE_DIRECT)
        return JS_EvalFunctionInternal(ctx, code, this_obj, NULL, NULL);
    JSStackFrame *frame = ctx->rt->current_stack_frame;
    JSVarRef **variables = JS_VALUE_GET_OBJ(frame->cur_func)->u.func.var_refs;
    return JS_EvalFunctionInternal(ctx, code, this_obj, variables, frame);
}
