"""Shortens compile time, by making Numba optimise an inner function only as part of the kernels that call it.

Left to itself, Numba optimises and assembles every function together with everything that it calls, and so repeats that
work at each level of calls.
"""

from typing import Any

from numba.core import codegen, compiler

PRIVATE = "private."


class _UnfinishedLibrary(codegen.JITCodeLibrary):
    """One function's unoptimised LLVM code, with links to the libraries of the functions that it calls."""

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def _gather(self, found: dict[Any, None]) -> dict[Any, None]:
        for library in self._linking_libraries:
            if library not in found:
                found[library] = None
                if isinstance(library, _UnfinishedLibrary):
                    library._gather(found)
        return found

    def _get_module_for_linking(self) -> Any:
        """Link this function with everything that it calls, for a kernel to include.

        The functions that the kernel does not call directly are made private, since LLVM optimises those best.
        """
        own = {function.name for function in self._final_module.functions if not function.is_declaration}
        whole = self._final_module.clone()
        # Callers go first, since a function that may be discarded is linked in only if it is already called.
        for library in sorted(self._gather({}), key=lambda library: not isinstance(library, _UnfinishedLibrary)):
            unfinished = isinstance(library, _UnfinishedLibrary)
            whole.link_in(library._final_module if unfinished else library._get_module_for_linking(), preserve=True)
        for function in whole.functions:
            if function.name in own:
                function.linkage = "linkonce_odr"
            elif not function.is_declaration:
                # LLVM may change a private function's calling convention, and its loader treats two functions of one
                # name as the same. So the private copy is renamed.
                function.linkage, function.name = "internal", PRIVATE + function.name
        return whole


class _Arguments(tuple[Any, ...]):
    def __repr__(self) -> str:
        """Return a placeholder. Numba formats the argument types in every pass, which is slow for our large records."""
        return "(...)"


class InnerCompiler(compiler.Compiler):
    """Numba's compiler pipeline for inner functions, which stops before optimisation and machine code."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.args = _Arguments(self.state.args)
        context = self.state.targetctx = self.state.targetctx.subtarget()
        self.state.library = _UnfinishedLibrary(context.codegen(), "inner")
        # Python never calls an inner function's compiled form. Numba only needs a unique built-in object as its key,
        # which a bound method of a fresh list provides.
        context.get_executable = lambda library, description, environment: [library].copy
