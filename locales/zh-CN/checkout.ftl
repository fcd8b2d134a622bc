source-checkout = 仓库内文件
checkout-ignored = { $problem }。已忽略该文件
checkout-not-a-file = { $path } 是链接或目录，必须是普通文件
checkout-too-large = { $path } 超过了 64 KiB
checkout-facts-no-list = { $path } 中的 "facts" 必须是列表
checkout-not-written = 没有向 .te.json 写入任何内容
checkout-forbidden = 已忽略 .te.json 中的 { $keys }{ $more ->
        [0] {""}
       *[other] {" "}及另外 { $more } 项
    }。仓库目录只能设置 facts, { $allowed }
checkout-refused-facts = 已忽略 .te.json 中的第 { $numbers } 条经验（共 { $count } 条），te 不可能用自带的词表学到这样的内容；`{ $te } facts share` 会写出有效的条目，其余内容请写在 AGENTS.md 中
checkout-malformed-fact = 已忽略 .te.json 中的第 { $number } 条经验：{ $cause }
checkout-too-many-facts = 已忽略 .te.json 中前 { $most } 条之后的所有经验
fact-from-checkout = 来自本仓库的 .te.json
fact-from-machine = 来自本机各仓库
share-no-checkout = 仓库目录 { $path } 已不存在；请在现有的仓库目录中运行
share-nothing = 没有新的经验可共享。只有已在这里生效、且在其他机器上也成立的经验才会共享；可用 `{ $te } facts` 查看。
share-full = .te.json 最多容纳 { $most } 条经验，因此有些没有写入
share-added = 已向 { $path } 添加 { $count } 条经验：
share-review = 请检查该文件，然后提交。
share-left-out = 以下内容没有写入，因为 .te.json 只接受由 te 自带词表构成、且在其他机器上也成立的经验：
share-agents = 如果其中有团队需要知道的，请写在 AGENTS.md 中。
