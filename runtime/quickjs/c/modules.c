// Module records, linked by position. These replace the engine's resolving and linking, which look
// everything up by name and recurse. Evaluation is still the engine's.
//
// The order is: ph_create_variables for every new module, then the ph_bind functions, then
// ph_finish_linking. A synthetic module stands for CommonJS, JSON or a host's module; its export
// entries only serve to hold its variables.

static int ph_evaluate_synthetic(JSContext *ctx, JSModuleDef *m);

// With undefined for `bytecode`, the module is a synthetic one. A loader must adopt it.
JSModuleDef *ph_new_module(JSContext *ctx, JSAtom name, JSValueConst bytecode, bool awaits) {
    JSModuleDef *m = js_new_module_def(ctx, JS_DupAtom(ctx, name));
    if (m) {
        m->resolved = true;
        m->func_obj = js_dup(bytecode);
        m->has_tla = awaits;
        m->init_func = JS_IsUndefined(bytecode) ? ph_evaluate_synthetic : NULL;
    }
    return m;
}

int ph_set_requests(JSContext *ctx, JSModuleDef *m, JSModuleDef *const *targets, int count) {
    if (count > m->req_module_entries_count) {
        if (js_resize_array(ctx, (void **)&m->req_module_entries, sizeof(JSReqModuleEntry),
                            &m->req_module_entries_size, count))
            return -1;
        while (m->req_module_entries_count < count)
            m->req_module_entries[m->req_module_entries_count++] =
                (JSReqModuleEntry){.module_name = JS_ATOM_NULL, .attributes = JS_UNDEFINED};
    }
    for (int i = 0; i < count; i++)
        m->req_module_entries[i].module = targets[i];
    return 0;
}

int ph_create_variables(JSContext *ctx, JSModuleDef *m, int synthetic_count) {
    if (m->func_created)
        return 0;
    if (!m->init_func) {
        if (js_create_module_bytecode_function(ctx, m))
            return -1;
    } else {
        if (js_resize_array(ctx, (void **)&m->export_entries, sizeof(JSExportEntry),
                            &m->export_entries_size, synthetic_count))
            return -1;
        while (m->export_entries_count < synthetic_count) {
            JSVarRef *variable = js_create_module_var(ctx, false);
            if (!variable)
                return -1;
            m->export_entries[m->export_entries_count++] =
                (JSExportEntry){.export_type = JS_EXPORT_TYPE_LOCAL, .u.local.var_ref = variable};
        }
    }
    m->func_created = true;
    return 0;
}

// Where a module keeps one of its variables. Throws, and returns NULL, if it has no such variable.
static JSVarRef **ph_slot(JSContext *ctx, JSModuleDef *m, uint32_t variable) {
    if (m->func_created && m->init_func && variable < (uint32_t)m->export_entries_count)
        return &m->export_entries[variable].u.local.var_ref;
    if (m->func_created && !m->init_func) {
        JSObject *function = JS_VALUE_GET_OBJ(m->func_obj);
        if (variable < function->u.func.function_bytecode->closure_var_count)
            return &function->u.func.var_refs[variable];
    }
    JS_ThrowInternalError(ctx, "a module has no variable %u", variable);
    return NULL;
}

// What an import or a namespace property refers to: `module`'s variable, or else a constant.
typedef struct PhBinding {
    JSModuleDef *module;
    uint32_t variable;
    JSValueConst constant;
} PhBinding;

// Returns a new reference to the binding's variable, or NULL with an exception pending.
static JSVarRef *ph_reference(JSContext *ctx, const PhBinding *binding) {
    if (!binding->module) {
        JSVarRef *variable = js_create_module_var(ctx, true);
        if (variable)
            variable->value = js_dup(binding->constant);
        return variable;
    }
    JSVarRef **slot = ph_slot(ctx, binding->module, binding->variable);
    if (slot && !*slot)
        JS_ThrowInternalError(ctx, "a module exports a variable that it does not declare");
    if (!slot || !*slot)
        return NULL;
    JS_REF_COUNT(*slot)++;
    return *slot;
}

int ph_bind_import(JSContext *ctx, JSModuleDef *m, uint32_t variable, const PhBinding *binding) {
    JSVarRef **slot = ph_slot(ctx, m, variable);
    JSVarRef *reference = slot ? ph_reference(ctx, binding) : NULL;
    if (!reference)
        return -1;
    JSVarRef *earlier = *slot;
    *slot = reference;
    free_var_ref(ctx->rt, earlier);
    return 0;
}

// Makes the module's function declarations, which capture the variables as they are bound now.
int ph_finish_linking(JSContext *ctx, JSModuleDef *m) {
    if (m->status != JS_MODULE_STATUS_UNLINKED)
        return 0;
    if (!m->init_func) {
        JSValue result = JS_Call(ctx, m->func_obj, JS_TRUE, 0, NULL);
        if (JS_IsException(result))
            return -1;
        JS_FreeValue(ctx, result);
    }
    m->status = JS_MODULE_STATUS_LINKED;
    return 0;
}

int ph_set_variable(JSContext *ctx, JSModuleDef *m, uint32_t variable, JSValueConst value) {
    JSVarRef **slot = ph_slot(ctx, m, variable);
    if (slot)
        set_value(ctx, (*slot)->pvalue, js_dup(value));
    return slot ? 0 : -1;
}

// Namespaces can refer to each other in a cycle, so one is made empty and filled later. With a
// module, this gives that module's own, and makes it only once.
JSValue ph_namespace(JSContext *ctx, JSModuleDef *m) {
    if (m && !JS_IsUndefined(m->module_ns))
        return js_dup(m->module_ns);
    JSValue namespace = JS_NewObjectClass(ctx, JS_CLASS_MODULE_NS);
    if (m && !JS_IsException(namespace))
        m->module_ns = js_dup(namespace);
    return namespace;
}

typedef struct PhProperty {
    JSAtom name;
    PhBinding binding;
} PhProperty;

// `properties` are in key order, with no name twice.
int ph_fill_namespace(JSContext *ctx, JSValueConst namespace, const PhProperty *properties,
                      uint32_t count) {
    // A shape of its own, sized once, spares a search for a shared one at every property.
    JSObject *object = JS_VALUE_GET_OBJ(namespace);
    if (js_shape_prepare_update(ctx, object, NULL))
        return -1;
    if (count >= (uint32_t)object->shape->prop_size &&
        resize_properties(ctx, &object->shape, object, count + 1))
        return -1;
    for (uint32_t i = 0; i < count; i++) {
        JSVarRef *reference = ph_reference(ctx, &properties[i].binding);
        int flags = JS_PROP_ENUMERABLE | JS_PROP_WRITABLE | JS_PROP_VARREF;
        JSProperty *property =
            reference ? add_property(ctx, object, properties[i].name, flags) : NULL;
        if (!property) {
            free_var_ref(ctx->rt, reference);
            return -1;
        }
        property->u.var_ref = reference;
    }
    JSValue tag = JS_AtomToString(ctx, JS_ATOM_Module);
    int defined = JS_DefinePropertyValue(ctx, namespace, JS_ATOM_Symbol_toStringTag, tag, 0);
    object->extensible = false;
    return defined < 0 ? -1 : 0;
}

// Returns the promise of a linked module's evaluation.
JSValue ph_evaluate(JSContext *ctx, JSModuleDef *m) {
    if (m->status < JS_MODULE_STATUS_LINKED || m->status == JS_MODULE_STATUS_EVALUATING)
        return JS_ThrowInternalError(ctx, "a module is not ready to be evaluated");
    return js_evaluate_module(ctx, m);
}

// Evaluates a graph that has no top-level await, and throws what it throws.
int ph_evaluate_now(JSContext *ctx, JSModuleDef *m) {
    JSValue promise = ph_evaluate(ctx, m);
    if (JS_IsException(promise))
        return -1;
    bool failed = JS_PromiseState(ctx, promise) == JS_PROMISE_REJECTED;
    if (failed) {
        js_promise_set_handled(ctx, promise);
        JS_Throw(ctx, JS_PromiseResult(ctx, promise));
    }
    JS_FreeValue(ctx, promise);
    return failed ? -1 : 0;
}

bool ph_awaits(const JSModuleDef *m) {
    return m->has_tla;
}

JSValue ph_module_value(JSContext *ctx, JSModuleDef *m) {
    return JS_NewModuleValue(ctx, m);
}
