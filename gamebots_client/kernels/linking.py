"""Has Numba optimise and assemble an inner function only as a part of the kernels that call it.

By itself, Numba does both for every function together with all that it calls, and so again at each level of calls.
"""

from typing import Any

from numba.core import codegen, compiler

PRIVATE = "private."


class _UnfinishedLibrary(codegen.JITCodeLibrary):
    """Holds one function as it was lowered, and knows the libraries of those that it calls."""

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
        """Only a kernel asks for this. What it does not call directly is private, which LLVM optimises best."""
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
                # LLVM changes how a private function is called, and its loader takes any two of one name for the same.
                function.linkage, function.name = "internal", PRIVATE + function.name
        return whole


class _Arguments(tuple[Any, ...]):
    def __repr__(self) -> str:
        """Numba prints the arguments' types at each of its passes, which for our large records is slow."""
        return "(...)"


class InnerCompiler(compiler.Compiler):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.args = _Arguments(self.state.args)
        context = self.state.targetctx = self.state.targetctx.subtarget()
        self.state.library = _UnfinishedLibrary(context.codegen(), "inner")
        # Python never calls an inner function's compiled form, so Numba needs only a unique built-in to know it by.
        context.get_executable = lambda library, description, environment: [library].copy
