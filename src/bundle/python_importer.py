def _bundle(modules: "dict[str, tuple[bool, str]]") -> None:
    """Let `import` find these modules. Each has a flag for a package, and its source."""
    import sys
    from importlib.machinery import ModuleSpec

    class Importer:
        def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
            if name not in modules or name in sys.builtin_module_names:
                return None
            return ModuleSpec(name, self, is_package=modules[name][0])  # type: ignore[arg-type]

        def create_module(self, _: ModuleSpec) -> None:
            return None

        def exec_module(self, module: object) -> None:
            names = vars(module)
            name = names["__name__"]
            names["__file__"] = name.replace(".", "/") + ".py"
            code = compile(modules[name][1], names["__file__"], "exec", dont_inherit=True)
            exec(code, names)  # noqa: S102

    sys.meta_path.insert(0, Importer())
