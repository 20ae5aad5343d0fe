// Direct links: reads through a namespace that go straight to the exporter's variable.
//
//   get_var_ref_check ns; get_field a; get_field2 f     becomes
//   PH_OP_LINK link, 2;   get_field a; get_field2 f
//
// The new instruction does the work of those that follow it, and skips them. They stay, so every
// position, line table and jump is as it was. Each record has its own table of links.

#define PH_LINK_INDEX_BITS 14

// The table holds no references: a record and all that it imports are freed together.
typedef struct PhLink {
    const JSValue *value;
    // Whose namespace a call's receiver is.
    JSModuleDef *holder;
} PhLink;

// Makes the access at `site` follow a link, in place of its first `depth` names. Returns false if
// the link's number does not fit.
bool ph_write_link(uint8_t *site, uint32_t link, uint32_t depth) {
    if (link >> PH_LINK_INDEX_BITS)
        return false;
    site[0] = PH_OP_LINK;
    put_u16(site + 1, depth << PH_LINK_INDEX_BITS | link);
    return true;
}

// Gives a module that has no variables yet another copy of its code.
int ph_replace_code(JSContext *ctx, JSModuleDef *m, const PhUnit *unit, uint32_t root) {
    if (m->func_created || m->init_func) {
        JS_ThrowInternalError(ctx, "a module's code can no longer be replaced");
        return -1;
    }
    JSFunctionBytecode *earlier = JS_VALUE_GET_PTR(m->func_obj);
    JSValue bytecode = ph_decode_function(ctx, unit, root, earlier->filename);
    if (JS_IsException(bytecode))
        return -1;
    ph_adopt_function(JS_VALUE_GET_PTR(bytecode), m->ph_owner, m->ph_record);
    set_value(ctx, &m->func_obj, bytecode);
    return 0;
}

typedef struct PhLinkRow {
    JSModuleDef *holder;
    JSModuleDef *exporter;
    uint32_t variable; // UINT32_MAX: the exporter's namespace, which is made before any code runs
} PhLinkRow;

// Fills a record's table, between ph_create_variables and ph_finish_linking. The first one stays.
int ph_set_links(JSContext *ctx, JSModuleDef *m, const PhLinkRow *rows, uint32_t count) {
    if (m->ph_links)
        return 0;
    PhLink *links = js_malloc(ctx, count * sizeof *links);
    if (!links)
        return -1;
    for (uint32_t i = 0; i < count; i++) {
        links[i] = (PhLink){.value = &rows[i].exporter->module_ns, .holder = rows[i].holder};
        if (rows[i].variable == UINT32_MAX)
            continue;
        JSVarRef *variable =
            ph_reference(ctx, &(PhBinding){rows[i].exporter, rows[i].variable, JS_UNDEFINED});
        if (!variable) {
            js_free(ctx, links);
            return -1;
        }
        links[i].value = variable->pvalue;
        free_var_ref(ctx->rt, variable);
    }
    ((PhHeader *)JS_GetFunctionBytecode(m->func_obj))->unit.links = m->ph_links = links;
    return 0;
}

static inline bool ph_ignores_this(JSValueConst callee) {
    const JSFunctionBytecode *b = JS_GetFunctionBytecode(callee);
    return b && b->ph_ignores_this;
}

// A namespace is made when a callee that can see it first needs it.
static no_inline JSValue ph_receiver(JSContext *ctx, JSModuleDef *holder) {
    if (!JS_IsUndefined(holder->module_ns))
        return js_dup(holder->module_ns);
    JSValueConst record = js_uint32(holder->ph_record);
    return ph_call_loader(ctx, ph_owner_value(holder->ph_owner), "namespace", 1, &record);
}

static inline int ph_follow_link(JSContext *ctx, JSFunctionBytecode *b, JSStackFrame *frame,
                                 uint8_t **pc, JSValue *sp) {
    uint32_t operand = get_u16(*pc);
    const PhLink *link = &((PhHeader *)b)->unit.links[operand % (1 << PH_LINK_INDEX_BITS)];
    *pc += PH_LINK_SIZE - 1 + (operand >> PH_LINK_INDEX_BITS) * PH_GET_FIELD_SIZE;
    const uint8_t *last = *pc - PH_GET_FIELD_SIZE;
    if (unlikely(JS_IsUninitialized(*link->value))) {
        frame->cur_pc = *pc;
        JS_ThrowReferenceErrorUninitialized(ctx, get_u32(last + 1));
        return -1;
    }
    if (*last == OP_get_field) {
        sp[0] = js_dup(*link->value);
        return 1;
    }
    if (likely(ph_ignores_this(*link->value))) {
        sp[0] = JS_UNDEFINED;
    } else {
        frame->cur_pc = *pc;
        sp[0] = ph_receiver(ctx, link->holder);
        if (JS_IsException(sp[0]))
            return -1;
    }
    sp[1] = js_dup(*link->value);
    return 2;
}
