// A loader's part of the heap: an object that owns its module records. Every function of those
// modules refers to it, so the collector frees a loader once none of its code can run again.

typedef struct PhOwner {
    JSContext *ctx;
    struct list_head modules;
} PhOwner;

static PhOwner *ph_owner_of(JSValueConst object) {
    return JS_VALUE_GET_OBJ(object)->u.opaque;
}

static void ph_mark_owner(JSRuntime *rt, JSValueConst object, JS_MarkFunc *mark) {
    PhOwner *owner = ph_owner_of(object);
    if (!owner)
        return;
    struct list_head *link;
    list_for_each(link, &owner->modules) {
        js_mark_module_def(rt, list_entry(link, JSModuleDef, link), mark);
    }
    mark(rt, &owner->ctx->header);
}

static void ph_free_owner(JSRuntime *rt, JSValueConst object) {
    PhOwner *owner = ph_owner_of(object);
    if (!owner)
        return;
    while (!list_empty(&owner->modules)) {
        JSModuleDef *m = list_entry(owner->modules.next, JSModuleDef, link);
        js_free_rt(rt, m->ph_links);
        js_free_module_def(owner->ctx, m);
    }
    JS_FreeContext(owner->ctx);
    js_free_rt(rt, owner);
}

// The object has no prototype, and must never reach a script.
JSValue ph_new_owner(JSContext *ctx) {
    static const JSClassDef class = {"Owner", ph_free_owner, ph_mark_owner};
    JSClassID id = JS_NewClassID(ctx->rt, &ctx->rt->ph.owner_class);
    if (!JS_IsRegisteredClass(ctx->rt, id) && JS_NewClass(ctx->rt, id, &class))
        return JS_ThrowOutOfMemory(ctx);
    JSValue object = JS_NewObjectProtoClass(ctx, JS_NULL, id);
    PhOwner *owner = JS_IsException(object) ? NULL : js_malloc(ctx, sizeof *owner);
    if (!owner) {
        JS_FreeValue(ctx, object);
        return JS_EXCEPTION;
    }
    owner->ctx = JS_DupContext(ctx);
    init_list_head(&owner->modules);
    JS_SetOpaque(object, owner);
    return object;
}

// The context that an owner's modules run in. NULL if `value` is no owner.
JSContext *ph_owner_context(JSContext *ctx, JSValueConst value) {
    JSClassID id = ctx->rt->ph.owner_class;
    return id && JS_GetClassID(value) == id ? ph_owner_of(value)->ctx : NULL;
}

static JSValueConst ph_owner_value(JSObject *owner) {
    return JS_MKPTR(JS_TAG_OBJECT, owner);
}

// Gives a function, and those inside it that are on the heap, to a record. It had no owner.
static void ph_adopt_function(JSFunctionBytecode *b, JSObject *owner, uint32_t record) {
    JS_REF_COUNT(owner)++;
    b->ph_owner = owner;
    b->ph_record = record;
    for (int i = 0; i < b->cpool_count; i++) {
        if (JS_VALUE_GET_TAG(b->cpool[i]) == JS_TAG_FUNCTION_BYTECODE)
            ph_adopt_function(JS_VALUE_GET_PTR(b->cpool[i]), owner, record);
    }
}

static void ph_mark_function(JSRuntime *rt, JSFunctionBytecode *b, JS_MarkFunc *mark) {
    if (b->ph_owner)
        mark(rt, &b->ph_owner->header);
}

// Moves a new module from its context to an owner, as the record of that number.
void ph_adopt_module(JSValueConst owner, uint32_t record, JSModuleDef *m) {
    list_del(&m->link);
    list_add_tail(&m->link, &ph_owner_of(owner)->modules);
    m->ph_owner = JS_VALUE_GET_OBJ(owner);
    m->ph_record = record;
    if (!m->init_func)
        ph_adopt_function(JS_VALUE_GET_PTR(m->func_obj), m->ph_owner, record);
}

// Makes a callable function of a wrapper's new bytecode, as the code of a record.
JSValue ph_adopt_wrapper(JSContext *ctx, JSValueConst owner, uint32_t record,
                         JSValueConst bytecode) {
    ph_adopt_function(JS_VALUE_GET_PTR(bytecode), JS_VALUE_GET_OBJ(owner), record);
    return js_closure(ctx, js_dup(bytecode), NULL, NULL);
}

// The innermost function on the stack that is not native, or NULL.
static JSFunctionBytecode *ph_running_function(JSRuntime *rt) {
    JSFunctionBytecode *b = NULL;
    for (JSStackFrame *frame = rt->current_stack_frame; frame && !b; frame = frame->prev_frame)
        b = JS_GetFunctionBytecode(frame->cur_func);
    return b;
}

// The owner and the record of that function. Undefined if it belongs to no loader.
JSValue ph_caller(JSContext *ctx, uint32_t *record) {
    JSFunctionBytecode *b = ph_running_function(ctx->rt);
    if (!b || !b->ph_owner)
        return JS_UNDEFINED;
    *record = b->ph_record;
    return js_dup(ph_owner_value(b->ph_owner));
}
