// Only one image's strings can be a runtime's atoms. The code of any other runs from a private
// copy, in which each atom is replaced.

static void ph_relocate_atom(const JSAtom *atoms, void *site) {
    JSAtom atom = get_u32(site);
    if (ph_is_relocated(atom))
        put_u32(site, atoms[atom - JS_ATOM_END]);
}

// Relocates the function at `offset` and those inside it. `atoms` has each ordinal's atom.
void ph_relocate(uint8_t *code, uint32_t offset, const JSAtom *atoms) {
    PhParts parts = ph_parts_of(code, offset);
    PhFunction *function = parts.function;
    uint8_t *bytecode = parts.bytecode;

    ph_relocate_atom(atoms, &function->name);
    for (int i = 0; i < function->closure_var_count; i++)
        ph_relocate_atom(atoms, &parts.captured[i].var_name);
    for (int i = 0; i < function->arg_count + function->var_count; i++)
        ph_relocate_atom(atoms, &parts.variables[i].var_name);
    for (uint32_t pc = 0; pc < function->bytecode_length; pc += ph_size_of(bytecode[pc])) {
        if (ph_takes_atom(bytecode[pc]))
            ph_relocate_atom(atoms, bytecode + pc + 1);
    }
    for (uint32_t i = 0; i < function->constant_count; i++) {
        if (parts.constants[i].tag == JS_TAG_FUNCTION_BYTECODE)
            ph_relocate(code, parts.constants[i].value, atoms);
    }
}
