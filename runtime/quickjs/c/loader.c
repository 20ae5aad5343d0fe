// The engine's calls to the loader: import(), import.meta and synthetic modules.
//
// The loader is an object of functions. It is kept among the context's top-level `let` bindings,
// under a name that no script can spell, so that the collector sees it and scripts do not.

static const char ph_loader_key[] = "<loader>";
static const char ph_eval_prefix[] = "eval at ";

int ph_set_loader(JSContext *ctx, JSValueConst loader) {
    int set = JS_DefinePropertyValueStr(ctx, ctx->global_var_obj, ph_loader_key, js_dup(loader), 0);
    return set < 0 ? -1 : 0;
}

// Undefined in a context without a loader.
JSValue ph_loader(JSContext *ctx) {
    return JS_GetPropertyStr(ctx, ctx->global_var_obj, ph_loader_key);
}

static bool ph_has_loader(JSContext *ctx) {
    JSValue loader = ph_loader(ctx);
    JS_FreeValue(ctx, loader);
    return JS_IsObject(loader);
}

static JSValue ph_call_loader(JSContext *ctx, const char *method, int argc, JSValueConst *argv) {
    JSValue loader = ph_loader(ctx);
    JSValue function = JS_GetPropertyStr(ctx, loader, method);
    JS_FreeValue(ctx, loader);
    return JS_IsException(function) ? function
                                    : JS_CallFree(ctx, function, JS_UNDEFINED, argc, argv);
}

static JSValue ph_call_loader_for(JSContext *ctx, const char *method, JSAtom module_name) {
    JSValue name = JS_AtomToString(ctx, module_name);
    JSValue result = JS_IsException(name) ? name : ph_call_loader(ctx, method, 1, vc(&name));
    JS_FreeValue(ctx, name);
    return result;
}

static int ph_evaluate_synthetic(JSContext *ctx, JSModuleDef *m) {
    JSValue result = ph_call_loader_for(ctx, "evaluate", m->module_name);
    JS_FreeValue(ctx, result);
    return JS_IsException(result) ? -1 : 0;
}

static JSValue ph_import_meta(JSContext *ctx) {
    if (!ph_has_loader(ctx))
        return js_import_meta(ctx);
    JSAtom name = JS_GetScriptOrModuleName(ctx, 0);
    JSValue meta = ph_call_loader_for(ctx, "meta", name);
    JS_FreeAtom(ctx, name);
    return meta;
}

// Evaluates a linked module whose namespace is made, and then settles an import() with it.
static JSValue ph_finish_import(JSContext *ctx, JSValueConst module, JSValueConst *settle) {
    JSValue evaluation = ph_evaluate(ctx, JS_VALUE_GET_PTR(module));
    if (JS_IsException(evaluation))
        return evaluation;
    JSValueConst data[] = {settle[0], settle[1], module};
    JSValue fulfilled = JS_NewCFunctionData(ctx, js_load_module_fulfilled, 0, 0, 3, data);
    JSValue rejected = JS_NewCFunctionData(ctx, js_load_module_rejected, 0, 0, 3, data);
    JSValue result = JS_IsException(fulfilled) || JS_IsException(rejected)
                         ? JS_EXCEPTION
                         : JS_PromiseThen(ctx, evaluation, fulfilled, rejected);
    JS_FreeValue(ctx, fulfilled);
    JS_FreeValue(ctx, rejected);
    JS_FreeValue(ctx, evaluation);
    return result;
}

// The arguments are resolve, reject, the importer's name, the specifier and the attributes.
static JSValue ph_dynamic_import_job(JSContext *ctx, int argc, JSValueConst *argv) {
    if (!ph_has_loader(ctx))
        return js_dynamic_import_job(ctx, argc, argv);
    JSValue module = ph_call_loader(ctx, "import", 3, &argv[2]);
    JSValue result = JS_IsException(module) ? module : ph_finish_import(ctx, module, argv);
    JS_FreeValue(ctx, module);
    if (JS_IsException(result) && !JS_IsUncatchableError(ctx->rt->current_exception)) {
        JSValue error = JS_GetException(ctx);
        result = JS_Call(ctx, argv[1], JS_UNDEFINED, 1, vc(&error));
        JS_FreeValue(ctx, error);
    }
    return result;
}

static JSValue ph_eval(JSContext *ctx, JSValueConst this_obj, const char *text, size_t length,
                       int line, int flags, int scope) {
    JSFunctionBytecode *maker = NULL;
    for (JSStackFrame *frame = ctx->rt->current_stack_frame; frame && !maker;
         frame = frame->prev_frame)
        maker = JS_GetFunctionBytecode(frame->cur_func);
    const char *file = JS_AtomToCString(ctx, maker ? maker->filename : JS_ATOM_empty_string);
    if (!file)
        return JS_EXCEPTION;

    DynBuf name;
    js_dbuf_init(ctx, &name);
    if (strncmp(file, ph_eval_prefix, sizeof ph_eval_prefix - 1) != 0)
        dbuf_putstr(&name, ph_eval_prefix);
    dbuf_put(&name, file, strlen(file) + 1);
    JS_FreeCString(ctx, file);
    JSValue result = dbuf_error(&name)
                         ? JS_ThrowOutOfMemory(ctx)
                         : JS_EvalInternal(ctx, this_obj, text, length, (const char *)name.buf,
                                           line, flags, scope);
    dbuf_free(&name);
    return result;
}
