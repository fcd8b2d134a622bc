## te export, and --from

export-long-label = --user 最多 { $most } 个字符
export-unpriced = { $count } 次请求没有价格，导出中不含其费用。读取导出的人也可以设置价格，方法见 `{ $te } prices`。
export-foreign = 未导出：从 DSH 主目录之外读入的 { $count } 个会话。
export-not-found = { $path } 不是文件或目录
export-none-in = { $path } 中没有 .jsonl 文件
export-empty = { $path } 是空文件：导出失败了，或者没有花费。
export-skipped = 导出文件应以 .jsonl 结尾，以下文件未读取：{ $paths }。
export-changed = { $path } 在读取过程中被修改，请重试
export-no-repository = 没有属于仓库 { $name } 的记录；用 `--by repository` 查看列表
export-lines-left-out = { $path } 中有 { $count } 行未计入。第 { $line } 行{ $cause }。
export-not-a-row = 不是 `{ $te } export` 写出的一条记录（{ $cause }）
export-newer = 由更新版本的 te 写出
export-bad-time = 的时间不是 2026-12-01T08:00:00Z 这样的格式
export-bad-figure = 的数量或费用不合理
