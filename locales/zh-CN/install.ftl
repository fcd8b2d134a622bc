## 文件

file-cannot-read = 无法读取 { $path }
file-cannot-write = 无法写入 { $path }
file-cannot-edit = 无法修改 { $path }
file-cannot-delete = 无法删除 { $path }
file-cannot-open = 无法打开 { $path }
file-cannot-lock = 无法锁定 { $path }
file-not-plain = 它是目录、管道或设备，必须是普通文件
file-dangling = 它是指向 { $target } 的链接，但找不到该文件；请恢复该文件或删除链接
file-read-only = 它是只读的；请先改为可写，再重试

## 无法修改 DSH 补丁文件的原因

patch-too-large = 文件超过 1 MiB
patch-not-utf8 = 文件不是 UTF-8 编码，而 DSH 只认 UTF-8；可能被存成了 UTF-16
patch-control-character = 文件中含有 NUL 或单独的回车符
patch-not-yaml = 文件不是合法的 YAML
patch-not-list = 文件内容不是 YAML 列表
patch-several-documents = 文件中有多个 YAML 文档
patch-unsafe-layout = 这种写法无法安全修改；请改成每个条目以 `- ` 开头的列表
patch-shared-insert = 第 { $line } 行的 `- insert:` 里除了 te 还有别的插件；请给那个插件单独写一个 `- insert:`
patch-foreign-row = 第 { $line } 行带 `id: te` 的条目不是 `te install` 写入的

## te install

install-no-own-path = 找不到 te 自身的路径
install-path-not-unicode = { $path } 不是合法的 Unicode
install-done = 已将 te 安装到 { $path }。如果 DSH 正在运行，请重启。
install-done-already = te 此前已安装到 { $path }。如果 DSH 正在运行，请重启。
install-read = 已读取 { $all } 个历史会话。{ $repository } 中有 { $here } 个可供学习，下一个会话将获得：
install-would-leave = 不会改动 { $path }
install-would-create = 将创建 { $path }
install-would-delete = 将删除 { $path }
install-would-edit = 将修改 { $path }

## te uninstall

uninstall-one-repository = uninstall 对所有仓库生效，因此未做任何改动。只想处理一个仓库，请用 `{ $te } reset` 或 `{ $te } config set enabled=off`
uninstall-also-package = te 还以插件包的形式安装着：请用 `dsh plugin --profile { $profile } remove { $package }` 移除
uninstall-would-purge = 将删除 { $root } 中的 { $files } 个文件。
uninstall-ask = 要删除 { $root } 中 te 的经验、设置和费用记录吗？
uninstall-nothing = te 并未安装。
uninstall-done = 已从 DSH 中移除 te。
uninstall-kept = { $done }数据仍保留在 { $root }，可用 `{ $te } uninstall --purge` 删除。
uninstall-kept-folder = { $done }数据仍保留在 { $root }。
uninstall-purged = { $done }已删除它在 { $root } 中的文件。

## te doctor 对安装的检查

check-reinstall = 请运行 `{ $te } install`，然后重启 DSH。
check-patch-remedy = 请修复该文件，否则 DSH 也无法启动。
check-no-row = { $path } 中没有 te 的条目
check-no-row-remedy = 请运行 `{ $te } install`。
check-row-disabled = { $path } 禁用了 `id: te`，DSH 不会加载它
check-row-disabled-remedy = 请删掉其中的 `disabled: true`。
check-package = 以插件包形式安装在 { $profile } 中
check-package-remedy = 请重新添加插件包，并保留其可选依赖。
check-shim-missing = 缺少 { $path }
check-shim-other = 与当前版本不一致
check-shim-current = 已是最新
check-hook = { $path } 响应正常
check-hook-other = DSH 运行的是 te { $version }，位于 { $path }
check-hook-silent = { $path } 不存在或没有响应，DSH 运行时不会用到 te
check-unseen = 最近一个会话运行时没有用到 te
check-unseen-remedy = 请重启 DSH。如果问题依旧，请检查其环境变量中的 TE_DISABLE 或 TE_HOME，以及是否有条目禁用了 `id: te`。
