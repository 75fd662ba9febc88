unoref_stage(python unoref/*.py unoref/*.binpb unoref/py.typed pyproject.toml example/*.py
             example/*.toml example/.gitignore)
add_dependencies(python_sdk unoref_engine)
